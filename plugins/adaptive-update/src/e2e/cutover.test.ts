import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { statePaths } from '../state/paths.ts';
import {
  expectUntouched,
  expectWhollyNew,
  expectWhollyOld,
  NOT_LINUX,
  observe,
  useProducts,
} from '../test-support/expectations.ts';
import { until } from '../test-support/own-processes.ts';
import { CORE, DAMAGE_DATA_AND_CRASH, ENTRY, PREPARE, prepare } from '../test-support/product-source.ts';
import { API, type Product } from '../test-support/product.ts';
import { readFiles, writeFiles } from '../test-support/repository.ts';
import { Turnstile } from '../test-support/turnstile.ts';

/** Prints its URL, serves for a moment, and exits. */
const DIE_AFTER_URL_LINE = prepare(`
  const log = console.log;
  console.log = (line) => {
    log(line);
    if (String(line).startsWith('dsh web: http')) setTimeout(() => process.exit(1), 700);
  };`);

function waitingFor(product: Product, what: 'agents' | 'jobs' | 'queuedPrompts') {
  return until(what, async () => (await product.state()).update?.waitingFor?.[what]);
}

describe.skipIf(NOT_LINUX)('the cutover', () => {
  const products = useProducts();

  it('rolls back the release and the data after a failed launch, and keeps what it displaced', async () => {
    const product = await products.start();
    const before = await observe(product);
    product.publish({ [PREPARE]: DAMAGE_DATA_AND_CRASH, 'README.md': null, 'docs/new.md': 'new' });

    const journal = await product.update();

    expect(journal.outcome).toBe('rolled-back');
    expect(journal.cause).toEqual({
      code: 'launch-failed',
      message: expect.stringContaining('this release cannot boot'),
    });
    await expectWhollyOld(product, before);
    expect(existsSync(join(product.dshHome, 'written-by-new-release'))).toBe(false);
    const displaced = readFiles(join(journal.kept[0]!, 'home'));
    expect(displaced['written-by-new-release']).toBe('new');
    expect(Object.values(displaced)).toContain('migrated');
    expect(readFiles(join(statePaths(product.stateDir).snapshots, journal.id, 'home/sessions'))).toEqual(
      before.conversations,
    );
  });

  it('takes no release for ready that dies after its URL line, loses a conversation or has no client', async () => {
    const product = await products.start({ config: { survivalMs: 10_000 } });
    const before = await observe(product);
    const breakSessions = `for (const entry of fs.readdirSync(home + '/sessions', { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) fs.rmSync(entry.parentPath, { recursive: true });
    }`;
    const loseBundle = `const log = console.log;
    console.log = (line) => {
      fs.rmSync(home + '/profiles/web/node_modules/dsh-kit-adaptive-update/lib/client.js', { force: true });
      log(line);
    };`;
    const faults: [string, RegExp][] = [
      [DIE_AFTER_URL_LINE, /DSH exited[^]*dsh web: http/],
      [prepare(breakSessions), /conversation .* no longer loads/],
      [prepare(loseBundle), /No client bundle is served for dsh-kit-adaptive-update/],
    ];

    for (const [release, cause] of faults) {
      product.publish({ [PREPARE]: release });
      expect(await product.update()).toMatchObject({
        outcome: 'rolled-back',
        cause: { message: expect.stringMatching(cause) },
      });
      await expectWhollyOld(product, before);
    }
  });

  it('ends a release that hangs before it boots, launched by a configured command', async () => {
    const product = await products.create();
    const port = new URL(product.url).port;
    const start = `"${process.execPath}" ${ENTRY} web --patch "${product.root}/patch.yml" --no-open --port ${port}`;
    product.configure({ launch: ['sh', '-c', `VIA_WRAPPER=1 ${start}; exit $?`], readyTimeoutMs: 8000 });
    await product.start();
    const before = await observe(product);
    product.publish({ [PREPARE]: prepare('await new Promise(() => setInterval(() => {}, 1000));') });

    const journal = await product.update();

    expect(journal.cause).toEqual({ code: 'launch-failed', message: expect.stringContaining('within 8 s') });
    await until('the old release', () => product.running().catch(() => undefined));
    expect((await product.running()).env.VIA_WRAPPER).toBe('1');
    expect(readFiles(product.checkout.path)).toEqual(before.files);
    expect(product.processes().filter(({ command }) => command.startsWith(process.execPath))).toHaveLength(1);
  });

  it('brings the old release back with the command it ran, if the configured one is wrong', async () => {
    const product = await products.start({ config: { launch: ['./no-such-command'] } });
    const before = await observe(product);
    product.publish();

    expect(await product.update()).toMatchObject({ outcome: 'rolled-back', cause: { code: 'launch-failed' } });
    await expectWhollyOld(product, before);
  });

  it('waits for a turn, its queued prompt, a background job and a child agent', async () => {
    const product = await products.start();
    const { pid } = await product.running();
    const [turn, child] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const jobEnd = join(product.root, 'job-end');
    const job = {
      command: `until [ -e "${jobEnd}" ]; do sleep 0.2; done`,
      description: 'Wait',
      run_in_background: true,
    };
    const delegation = { description: 'Wait', prompt: 'You are the child.', run_in_background: true };
    product.model.fallback = ({ messages }) =>
      messages[0]?.text.includes('You are the child.')
        ? { text: 'Child done.', stall: child.promise }
        : { text: 'Noted.' };
    product.model.scriptSession(
      product.sessionId,
      { text: 'The first half', stall: turn.promise },
      { toolCalls: [{ name: 'subagent', arguments: delegation }] },
      { text: 'Delegated.' },
      { toolCalls: [{ name: 'bash', arguments: job }] },
    );
    await product.send('Take your time.');
    await product.send('Queued behind it.');
    product.publish();
    await product.startUpdate();

    await waitingFor(product, 'queuedPrompts');
    expect(await product.get(`${API}/idle`)).toMatchObject({ idle: false, activity: { agents: 1, queuedPrompts: 1 } });
    turn.resolve();
    await until('the parent to finish', async () => (await product.history()).includes('Delegated.'));
    await until('the child alone', async () => (await product.get(`${API}/idle`)).activity.agents === 1);
    child.resolve();
    await waitingFor(product, 'jobs');
    await until('the job alone', async () => (await product.get(`${API}/idle`)).activity.agents === 0);
    expect((await product.get(`${API}/idle`)).idle).toBe(false);
    expect((await product.running()).pid).toBe(pid);
    writeFiles(product.root, { 'job-end': '' });

    expect((await product.finished()).outcome).toBe('updated');
    const history = await product.history();
    for (const text of ['The first half', 'Queued behind it.', 'Child done.']) expect(history).toContain(text);
    expect(history).not.toContain('"aborted"');
    expect((await product.get(`${API}/idle`)).idle).toBe(true);
  });

  it('lets a turn finish that began at the last moment, and admits no prompt before the commit', async () => {
    const product = await products.start();
    const turn = Promise.withResolvers<void>();
    product.publish();
    using turnstile = await Turnstile.startUpdate(product);

    await turnstile.runTo('stop');
    product.model.scriptSession(product.sessionId, { text: 'A late reply', stall: turn.promise });
    await product.send('A late prompt.');
    expect(await turnstile.runUntil((next) => next !== 'stop')).toBe('drain');
    turn.resolve();

    await turnstile.runTo('watch');
    const conversations = product.conversations();
    const early = product.send('An early prompt.');
    expect((await product.post(`${API}/cancel`)).status).toBe(409);
    await new Promise((resolve) => setTimeout(resolve, 500));
    expect(product.conversations()).toEqual(conversations);

    await turnstile.runTo('done');
    await early;
    await until('the early prompt', async () => (await product.history()).includes('An early prompt.'));
    expect(await product.history()).toContain('A late reply');
  });

  it('keeps a commit made during the build, and an edit made after DSH stopped', async () => {
    const product = await products.start();
    const { checkout } = product;
    product.publish();
    {
      using turnstile = await Turnstile.startUpdate(product);
      await turnstile.runTo('build');
      checkout.commit({ 'mine.txt': 'committed mid-update' });
      const before = await observe(product);
      await turnstile.runTo('done');
      expect((await product.finished()).cause?.code).toBe('checkout-changed');
      await expectUntouched(product, before);
    }

    const before = await observe(product);
    using turnstile = await Turnstile.startUpdate(product);
    await turnstile.runTo('snapshot');
    writeFiles(checkout.path, { [CORE]: '// edited' });
    await turnstile.runTo('done');
    expect(await product.finished()).toMatchObject({ outcome: 'failed', cause: { code: 'checkout-changed' } });
    expect(readFiles(checkout.path)).toEqual({ ...before.files, [CORE]: '// edited' });
    expect((await product.running()).build).toBe(before.running.build);
  });

  it('keeps a commit and an edit made on a release that is then rolled back', async () => {
    const product = await products.start();
    const before = await observe(product);
    product.publish({ [PREPARE]: DAMAGE_DATA_AND_CRASH });
    using turnstile = await Turnstile.startUpdate(product);

    await turnstile.runTo('verify');
    const commit = product.checkout.commit({ [PREPARE]: '// committed on trial' });
    writeFiles(product.checkout.path, { [CORE]: '// edited on trial' });
    await turnstile.runTo('done');

    const [branch, folder] = (await product.finished()).kept;
    await expectWhollyOld(product, before);
    expect(product.checkout.git('rev-parse', branch!)).toBe(commit);
    expect(readFileSync(join(folder!, 'checkout', CORE), 'utf8')).toBe('// edited on trial');
  });

  it('finishes when the supervisor alone is killed while DSH is down', async () => {
    const product = await products.start();
    const before = await observe(product);
    product.publish();
    using turnstile = await Turnstile.startUpdate(product);

    await turnstile.runTo('snapshot');
    process.kill(product.processes().find(({ command }) => command.includes('supervisor.mjs'))!.pid, 'SIGKILL');
    await turnstile.runTo('done');

    expect((await product.finished()).outcome).toBe('updated');
    await expectWhollyNew(product, before);
  });
});
