import { randomBytes, randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { resolveHost, startScriptedModel } from 'dsh-plugin-kit/testing';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { createScratch } from '../sdk/tooling/scratch.ts';
import { checkByHand } from './by-hand.ts';
import { compare, type Bench, type Ratio } from './measure.ts';

const ROUNDS = 5;
const BY_HAND = 'By hand: add, boot, turn, stop, remove, boot, stop';

interface Packed {
  name: string;
  tarball: string;
}

async function dshKit(...args: string[]): Promise<string> {
  return (await execa(process.execPath, [kitPath('bin/dsh-kit.js'), ...args])).stdout;
}

/** With no client half a plugin is not web-only, so its test also runs the headless profile. */
function dropClientHalf(project: string): void {
  const path = join(project, 'package.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8')) as Record<'dsh' | 'exports', Record<string, unknown>>;
  delete manifest.dsh.client;
  delete manifest.exports['./client'];
  writeFileSync(path, JSON.stringify(manifest));
  rmSync(join(project, 'src/client.ts'));
}

/** The tool template, packed anew for each round, so that nothing has seen these bytes. */
async function freshTarballs(
  folder: string,
  name: string,
  { ballastBytes = 0, hostOnly = false } = {},
): Promise<Packed[]> {
  const project = join(folder, name);
  await dshKit('create', project, '--template', 'tool', '--yes', '--no-install');
  if (hostOnly) dropClientHalf(project);
  await dshKit('build', project);
  if (ballastBytes > 0) writeFileSync(join(project, 'lib/ballast.bin'), randomBytes(ballastBytes));
  const packed: Packed[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    appendFileSync(join(project, 'src/index.ts'), `export const build${round} = '${randomUUID()}';\n`);
    packed.push({ ...(JSON.parse(await dshKit('pack', project, '--out', folder, '--json')) as Packed), name });
  }
  return packed;
}

/** Hands out the next tarball on each call. */
function eachOf(tarballs: Packed[], work: (plugin: Packed) => Promise<unknown>): () => Promise<unknown> {
  const queue = [...tarballs];
  return () => work(queue.shift() as Packed);
}

const bench: Bench = async () => {
  const runtime = await resolveHost();
  await using model = await startScriptedModel();
  using scratch = createScratch('bench');
  const test = (...tarballs: string[]): Promise<string> => dshKit('test', ...tarballs, '--no-browser');
  const againstByHand = async (name: string, tarballs: Packed[]): Promise<Ratio> => ({
    name,
    baselineName: BY_HAND,
    target: 0.75,
    ...(await compare(
      eachOf(tarballs, ({ tarball }) => test(tarball)),
      eachOf(tarballs, (plugin) => checkByHand(runtime, model.url, plugin)),
      ROUNDS,
    )),
  });

  const small = await freshTarballs(scratch.path, 'small-tool');
  const large = await freshTarballs(scratch.path, 'large-tool', { ballastBytes: 10_000_000 });
  const hostOnly = await freshTarballs(scratch.path, 'host-only-tool', { hostOnly: true });
  const pair = [small[0]?.tarball ?? '', large[0]?.tarball ?? ''];
  const oneByOne = async (): Promise<void> => {
    for (const tarball of pair) await test(tarball);
  };
  return [
    await againstByHand('`test --no-browser`, the tool template', small),
    await againstByHand('`test --no-browser`, the same with 10 MB of assets', large),
    await againstByHand('`test --no-browser`, the same with no client half, so also headless', hostOnly),
    {
      name: '`test` on two plugins in one run',
      baselineName: 'Two runs',
      ...(await compare(() => test(...pair), oneByOne, 3)),
    },
    {
      name: '`--help`',
      baselineName: 'A bare Node start',
      target: 2,
      ...(await compare(
        () => dshKit('--help'),
        () => execa(process.execPath, ['-e', '0']),
        21,
      )),
    },
  ];
};

export default bench;
