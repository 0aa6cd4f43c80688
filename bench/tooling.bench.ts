import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { spawnSync } from 'cross-spawn';
import { type Bench, compare, type Ratio } from './measure.ts';

const CLI = fileURLToPath(new URL('../bin/dsh-kit.js', import.meta.url));

function kit(cwd: string, ...args: string[]): void {
  execFileSync(process.execPath, [CLI, ...args], { cwd, stdio: 'ignore' });
}

function npmPack(cwd: string, out: string): void {
  const { status } = spawnSync('npm', ['pack', '--pack-destination', out], { cwd, stdio: 'ignore' });
  if (status !== 0) throw new Error(`npm pack failed in ${cwd}`);
}

function bareNode(): void {
  execFileSync(process.execPath, ['-e', '']);
}

function pluginWithAssets(dir: string, count: number, bytesEach: number): string {
  const write = (path: string, contents: string): void => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), contents);
  };
  write('package.json', JSON.stringify({ name: 'bench', version: '1.0.0', main: 'index.js', files: ['assets'] }));
  write('index.js', 'exports.apply = () => {};');
  for (let index = 0; index < count; index++) {
    write(`assets/${index % 50}/${index}.txt`, randomBytes(bytesEach / 2).toString('hex'));
  }
  return dir;
}

async function packRatio(name: string, dir: string, out: string): Promise<Ratio> {
  const times = await compare(
    () => kit(dir, 'pack', '--out', out),
    () => npmPack(dir, out),
    3,
  );
  return { name: `\`pack\`, ${name}`, baselineName: '`npm pack`', ...times, target: 1 };
}

const bench: Bench = async () => {
  const root = mkdtempSync(join(tmpdir(), 'dsh-kit-bench-'));
  const baselineName = 'bare Node start';
  let created = 0;
  const create = (): void => kit(root, 'create', `plugin-${created++}`, '--yes', '--no-install');
  const build = (): void => kit(root, 'build', 'plugin-0');
  try {
    return [
      { name: '`create --no-install`', baselineName, ...(await compare(create, bareNode)) },
      { name: '`build`, tool template', baselineName, ...(await compare(build, bareNode)) },
      await packRatio('3 files', pluginWithAssets(join(root, 'small'), 1, 2000), root),
      await packRatio('5,000 files, 20 MB', pluginWithAssets(join(root, 'large'), 5000, 4000), root),
    ];
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
};

export default bench;
