import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { createScratch } from '../sdk/tooling/scratch.ts';
import { type Bench, compare } from './measure.ts';

const MEGABYTE = 1_000_000;

function node(...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

function kit(...args: string[]): string {
  return node(kitPath('bin/dsh-kit.js'), ...args);
}

/** Packs the healthy plugin with minified library code added to its host half, which is the densest there is. */
function packWithLibraries(folder: string, bytes: number): string {
  const reactDom = dirname(createRequire(import.meta.url).resolve('react-dom'));
  const library = readFileSync(join(reactDom, 'cjs/react-dom.production.min.js'), 'utf8');
  const wrapped = `export const library = (exports, require) => {${library}\n};\n`;
  const copies = Array.from({ length: Math.ceil(bytes / wrapped.length) }, (_, index) =>
    wrapped.replace('library', `library${index}`),
  );
  cpSync(kitPath('fixtures/plugins/static/healthy-host'), folder, { recursive: true });
  appendFileSync(join(folder, 'index.js'), copies.join(''));
  return (JSON.parse(kit('pack', folder, '--json')) as { tarball: string }).tarball;
}

const bench: Bench = async () => {
  using scratch = createScratch('bench');
  const [small, medium, large] = [0, MEGABYTE, 10 * MEGABYTE].map((bytes) =>
    packWithLibraries(join(scratch.path, `${bytes}`), bytes),
  );
  const check =
    (plugin = '') =>
    (): string =>
      kit('check', plugin);
  const bareNode = (): string => node('-e', '');
  const baselineName = 'bare Node start';
  return [
    { name: '`check`, small tarball', baselineName, target: 6, ...(await compare(check(small), bareNode, 9)) },
    {
      name: '`check`, small folder',
      baselineName,
      target: 6,
      ...(await compare(check(join(scratch.path, '0')), bareNode, 9)),
    },
    {
      name: '`check`, 10 MB minified bundle',
      baselineName: '`check`, 1 MB',
      target: 10,
      ...(await compare(check(large), check(medium), 3)),
    },
    {
      name: '`compat`, small tarball',
      baselineName: '`check`, the same',
      ...(await compare(() => kit('compat', small ?? ''), check(small))),
    },
  ];
};

export default bench;
