// An update's downtime against a plain restart, as a browser sees both: the longest gap between answers to a call.
// UPDATE_BENCH_GB sets the size of DSH Home (default 1). It needs about 2.5 times that free in the temp folder.
import { randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { syncTree } from '../plugins/adaptive-update/src/state/durable.ts';
import { DEFAULT_SETTINGS } from '../plugins/adaptive-update/src/state/settings.ts';
import { until } from '../plugins/adaptive-update/src/test-support/own-processes.ts';
import { API, Product } from '../plugins/adaptive-update/src/test-support/product.ts';
import { createTemplate } from '../plugins/adaptive-update/src/test-support/template.ts';
import { isAlive, waitUntil } from '../plugins/adaptive-update/src/worker/processes.ts';
import { type Bench, median } from './measure.ts';

const GB = 1e9;
const ROUNDS = 3;
const PER_GB = { conversations: 2000, attachments: 10_800 };
const ATTACHMENT_BYTES = 33_000;

/** Logs that DSH lists and loads: the events of a real one, each under a header of its own. */
function addConversations(product: Product, count: number, bytes: number): void {
  const sessions = join(product.dshHome, 'sessions');
  const name = readdirSync(sessions, { recursive: true, encoding: 'utf8' }).find((path) => path.endsWith('.zstd'));
  const model = join(sessions, name ?? '');
  const log = readFileSync(model);
  const first = zstdDecompressSync(log, { info: true }) as unknown as {
    buffer: Buffer;
    engine: { bytesWritten: number };
  };
  const events = log.subarray(first.engine.bytesWritten);
  if (events.length < bytes) throw new Error(`The model conversation has only ${events.length} bytes.`);

  for (let index = 0; index < count; index++) {
    const id = `session-${randomUUID()}`;
    const header = first.buffer.toString().replace(product.sessionId, id);
    const frame = zstdCompressSync(header, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });
    const folder = join(dirname(dirname(model)), id);
    mkdirSync(folder);
    writeFileSync(join(folder, basename(model)), Buffer.concat([frame, events]));
  }
}

function addAttachments(product: Product, count: number): void {
  const content = randomBytes(ATTACHMENT_BYTES);
  for (let index = 0; index < count; index++) {
    const hash = randomBytes(32).toString('hex');
    const folder = join(product.dshHome, 'attachments/v1/objects', hash.slice(0, 2));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, hash), content);
  }
}

async function fillHome(product: Product, gigabytes: number): Promise<void> {
  const conversationBytes = (GB - PER_GB.attachments * ATTACHMENT_BYTES) / PER_GB.conversations;
  await product.start();
  await product.send(randomBytes(conversationBytes).toString('base64'));
  await until('the turn', async () => product.model.requests.length > 0 && (await product.get(`${API}/idle`)).idle);
  await product.stop();
  addConversations(product, PER_GB.conversations * gigabytes, conversationBytes);
  addAttachments(product, PER_GB.attachments * gigabytes);
  await syncTree(product.dshHome);
}

async function longestSilence(product: Product, during: () => Promise<unknown>): Promise<number> {
  const answers: number[] = [];
  const ask = (): Promise<unknown> =>
    product.rpc('host.describe', {}).then(
      () => answers.push(performance.now()),
      () => undefined,
    );
  await ask();
  let endedAt = Infinity;
  const work = during().finally(() => (endedAt = performance.now()));
  while ((answers.at(-1) ?? 0) < endedAt) {
    await sleep(15);
    await ask();
  }
  await work;
  return answers.reduce((longest, at, index) => Math.max(longest, at - (answers[index - 1] ?? at)), 0);
}

async function plainRestart(product: Product): Promise<number> {
  const { pid } = await product.running();
  return longestSilence(product, async () => {
    process.kill(pid, 'SIGTERM');
    await waitUntil(() => !isAlive(pid), Infinity);
    await product.start();
  });
}

/** A turn ends just before the stop, so the second pass has a fresh log to copy. */
async function update(product: Product): Promise<number> {
  const turn = Promise.withResolvers<void>();
  product.model.scriptSession(product.sessionId, { text: 'Done.', stall: turn.promise });
  await product.send('One more thing.');
  product.publish();
  await product.startUpdate();
  await product.reach('drain');
  const silence = await longestSilence(product, async () => {
    turn.resolve();
    await product.reach('done');
  });
  const { outcome, cause } = await product.finished();
  if (outcome !== 'updated') throw new Error(`The update failed: ${cause?.message}`);
  return silence - DEFAULT_SETTINGS.survivalMs;
}

const bench: Bench = async () => {
  const gigabytes = Number(process.env.UPDATE_BENCH_GB ?? 1);
  const { bavail, bsize } = statfsSync(tmpdir());
  if (bavail * bsize < (gigabytes * 2.5 + 1) * GB)
    throw new Error(`Too little is free in ${tmpdir()} for ${gigabytes} GB.`);

  const template = await createTemplate();
  await using _host = template.host;
  await using product = await Product.create(template, { config: { survivalMs: undefined } });
  await fillHome(product, gigabytes);
  await product.start();

  const [updates, restarts]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    restarts.push(await plainRestart(product));
    updates.push(await update(product));
  }
  const name = `Update downtime, ${gigabytes} GB home, less the survival watch`;
  return [
    { name, baselineName: 'Plain restart', ours: median(updates), baseline: median(restarts), unit: 'ms', target: 1.5 },
  ];
};

export default bench;
