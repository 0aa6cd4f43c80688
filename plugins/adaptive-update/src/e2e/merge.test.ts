import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from 'dsh-plugin-kit/testing';
import { describe, expect, it } from 'vitest';
import { statePaths } from '../state/paths.ts';
import {
  expectTidy,
  expectUntouched,
  expectWhollyNew,
  NOT_LINUX,
  observe,
  rewrite,
  useProducts,
} from '../test-support/expectations.ts';
import { until } from '../test-support/own-processes.ts';
import { CORE, core, GREETER, greeter, PREPARE, prepare } from '../test-support/product-source.ts';
import { API, type Product } from '../test-support/product.ts';
import { readFiles, writeFiles } from '../test-support/repository.ts';

const LOCAL_GREETING = { [CORE]: core(1, { greeting: 'Howdy' }) };

/** Call while the agent runs. */
function keysOfAgent(product: Product): string[] {
  const agent = product.processes().find(({ command }) => command.includes('headless'))!;
  const variables = readFileSync(`/proc/${agent.pid}/environ`, 'utf8').split('\0');
  return variables.filter((variable) => /^\w+_KEY=/.test(variable));
}

describe.skipIf(NOT_LINUX)('merging and building', () => {
  const products = useProducts();

  it('does nothing when up to date, explains what blocks it, and reports an unreachable remote', async () => {
    const product = await products.start();
    const before = await observe(product);
    const refusal = async () => {
      const { status, body } = await product.post(`${API}/start`);
      expect((await product.state()).blocker).toEqual(body.error);
      return { status, ...body.error };
    };

    expect((await product.update()).outcome).toBe('up-to-date');

    writeFiles(product.checkout.path, { '草稿.txt': 'draft' });
    expect(await refusal()).toEqual({ status: 409, code: 'dirty-tree', message: expect.stringContaining('草稿.txt') });
    writeFiles(product.checkout.path, { '草稿.txt': null });

    product.checkout.git('remote', 'remove', 'upstream');
    expect(await refusal()).toMatchObject({ status: 409, code: 'no-official-remote' });
    product.checkout.git('remote', 'add', 'official', product.upstream.path);

    writeFiles(product.root, { official: null });
    expect(await product.update()).toMatchObject({ outcome: 'failed', cause: { code: 'remote-unreachable' } });
    expect(product.model.requests).toEqual([]);
    await expectUntouched(product, before);

    const { journal } = statePaths(product.stateDir);
    writeFileSync(journal, '{"format": 2}');
    expect(await refusal()).toMatchObject({ status: 409, code: 'state-unusable' });
    expect(readFileSync(journal, 'utf8')).toBe('{"format": 2}');
  });

  it('merges cleanly with the default pnpm commands, twice, and keeps the environment', async () => {
    const product = await products.create({ config: { install: undefined, build: undefined } });
    product.env.OTHER_API_KEY = 'kept for DSH, hidden from the agent';
    writeFiles(product.checkout.path, { '.env': 'FROM_ENV_FILE=1\n' });
    await product.start();
    const before = await observe(product);
    product.publish({ 'packages/core/src/unrelated.js': 'export {};\n', 'README.md': '# Changed\n' });

    let keys: string[] | null = null;
    product.model.script(() => {
      keys = keysOfAgent(product);
      return { text: 'Compatible.' };
    });
    writeFiles(product.checkout.path, { '.env': 'FROM_ENV_FILE=2\n' });
    const starts = await Promise.all([product.post(`${API}/start`), product.post(`${API}/start`)]);
    expect(starts.map(({ status }) => status).sort((left, right) => left - right)).toEqual([202, 409]);
    expect(starts.map(({ body }) => body.error?.code)).toContain('already-running');
    const journal = await product.finished();

    await expectWhollyNew(product, before);
    expect(journal.scope).toEqual([CORE, GREETER]);
    expect(product.model.requests).toHaveLength(1);
    const [request] = product.model.requests;
    expect(request!.model).toBe('deepseek-v4-flash-vision-exp');
    expect(request!.tools.map(({ name }) => name).sort()).toEqual(['edit', 'read', 'write']);
    expect(request!.messages[0]!.text).toContain('+export const version = 2;');
    expect(request!.messages[0]!.text).not.toContain('unrelated');
    expect(keys).toEqual([`DEEPSEEK_API_KEY=${product.env.DEEPSEEK_API_KEY}`]);
    expect(JSON.stringify(readFiles(product.stateDir))).not.toContain(product.env.DEEPSEEK_API_KEY);

    const { env, cwd } = await product.running();
    const { DSH_ADAPTIVE_UPDATE_NONCE: _, ...inherited } = env;
    expect(inherited).toEqual({ ...before.running.env, FROM_ENV_FILE: '2' });
    expect(cwd).toBe(before.running.cwd);

    product.publish();
    const second = await product.update();
    await expectWhollyNew(product, before);
    expect(readdirSync(statePaths(product.stateDir).snapshots)).toEqual([second.id]);
    expect(second.launch.args).toEqual(journal.launch.args);
  });

  it.for(['deepseek-official', 'gateway'])('sends a saved key only to the endpoint set for %s', async (provider) => {
    await using gateway = await startScriptedModel();
    const product = await products.create();
    const endpoint = { baseURL: gateway.url, apiKeyEnv: 'GATEWAY_KEY' };
    const profile = { ...endpoint, api: 'openai-completions', models: [{ id: 'small' }] };
    const settings = { 'llm-deepseek': endpoint, 'llm-pi-ai': { providers: { gateway: profile } } };
    writeFiles(product.dshHome, { 'settings.yaml': JSON.stringify(settings) });
    const stopEarly = [process.execPath, '-e', 'process.exit(1)'];
    product.configure({ provider, model: 'small', install: stopEarly }, [{ id: 'llm-pi-ai', disabled: false }]);
    await product.start();
    product.publish();
    expect((await product.update()).cause?.code).toBe('no-credential');

    await product.rpc('credentials.set', { ref: 'GATEWAY_KEY', value: 'saved-key' });
    let keys: string[] | null = null;
    gateway.script(() => {
      keys = keysOfAgent(product);
      return { text: 'Compatible.' };
    });
    expect((await product.update()).cause?.code).toBe('install-failed');
    expect(keys).toEqual(['GATEWAY_KEY=saved-key']);
    expect(gateway.requests.map(({ model }) => model)).toEqual(['small']);
    expect(product.model.requests).toEqual([]);
  });

  it('has the agent resolve a conflict, with no time limit, and denies it everything else', async () => {
    const product = await products.start({ local: LOCAL_GREETING, config: { agentTimeoutMs: 1 } });
    const before = await observe(product);
    product.publish({ [CORE]: core(2, { greeting: 'Hi' }) });

    expect(await product.update()).toMatchObject({ outcome: 'failed', cause: { code: 'conflict-markers' } });
    await expectUntouched(product, before);

    const forbidden = [
      { name: 'write', arguments: { file_path: 'notes.txt', content: 'x' } },
      { name: 'write', arguments: { file_path: join(product.checkout.path, 'notes.txt'), content: 'x' } },
      { name: 'read', arguments: { file_path: 'README.md' } },
    ];
    product.model.script({ toolCalls: forbidden }, ...rewrite(CORE, core(2, { greeting: 'Howdy' })));
    const journal = await product.update();

    await expectWhollyNew(product, before);
    expect(journal).toMatchObject({ conflicts: [CORE], scope: ['packages/core/package.json', CORE] });
    expect((await product.running()).greeting).toBe('Howdy, user');
    expect((await product.state()).update?.agentDiff).toContain('-<<<<<<< HEAD');
    const denials = product.model.requests
      .at(-1)!
      .messages.filter(({ text }) => text.includes('not one of your files'));
    expect(denials).toHaveLength(forbidden.length);
    expect(existsSync(join(product.checkout.path, 'notes.txt'))).toBe(false);
  });

  it('refuses an edit out of scope that no tool made, and an agent that runs too long', async () => {
    const editsOnItsOwn = `${prepare('')}if (process.argv.includes('headless')) fs.writeFileSync('README.md', 'tidied');\n`;
    const product = await products.start({ local: { [PREPARE]: editsOnItsOwn } });
    const before = await observe(product);
    product.publish();

    expect((await product.update()).cause).toEqual({
      code: 'out-of-scope',
      message: expect.stringContaining('README.md'),
    });
    await expectUntouched(product, before);

    await product.stop();
    product.configure({ agentTimeoutMs: 1500 });
    await product.start();
    product.model.fallback = { stall: true };
    const journal = await product.update();
    expect(journal.cause).toEqual({
      code: 'agent-failed',
      message: expect.stringContaining('did not finish in 1.5 s'),
    });
    expect(product.processes()).toHaveLength(1);
    expectTidy(product, journal);
  });

  it('repairs a failed build once, and does not retry a failed commit by itself', async () => {
    const product = await products.start({ config: { checkEveryMs: 300 } });
    const before = await observe(product);
    const checked = (result: string) => until(result, async () => (await product.state()).lastCheck?.result === result);

    expect((await product.state()).automatic).toBe(false);
    await product.post(`${API}/automatic`, { enabled: true });
    await checked('up-to-date');
    expect(product.journal).toBeUndefined();

    const official = product.publish({ [CORE]: core(2, { name: 'welcome' }) });
    const failed = await product.finished();
    expect(failed).toMatchObject({ outcome: 'failed', failedCommit: official });
    expect(failed.cause).toEqual({ code: 'build-failed', message: expect.stringContaining(GREETER) });
    expect(product.model.requests).toHaveLength(2);
    await expectUntouched(product, before);

    await product.stop();
    await product.start();
    await checked('failed-before');
    expect(product.journal?.id).toBe(failed.id);

    product.model.script({ text: 'Looks fine.' }, ...rewrite(GREETER, greeter('welcome')));
    const repaired = await product.update();
    await expectWhollyNew(product, before);
    expect(repaired.commits.repaired).toBe(product.checkout.head);
    expect(product.model.requests.at(-1)!.messages[0]!.text).toContain("does not provide an export named 'greet'");
    expect((await product.state()).automatic).toBe(true);
  });

  it('cancels a running build with everything it started, and reports a failed install', async () => {
    const forever = 'setInterval(() => {}, 1000)';
    const build = [
      process.execPath,
      '-e',
      `require('child_process').spawn(process.execPath, ['-e', '${forever} // grandchild'])`,
    ];
    const product = await products.start({ config: { build } });
    const before = await observe(product);
    product.publish();

    await product.startUpdate();
    await until(
      'the build',
      () => product.processes().filter(({ command }) => command.includes('grandchild')).length === 2,
    );
    expect((await product.post(`${API}/cancel`)).status).toBe(200);
    const journal = await product.finished();
    expect(journal.outcome).toBe('cancelled');
    expect(journal.failedCommit).toBeUndefined();
    expect(product.processes()).toHaveLength(1);
    expect((await product.post(`${API}/cancel`)).body.error.code).toBe('too-late');

    product.publish({ 'scripts/install.js': 'throw new Error("lockfile is out of date");' });
    expect((await product.update()).cause).toEqual({
      code: 'install-failed',
      message: expect.stringContaining('out of date'),
    });
    await expectUntouched(product, before);
  });
});
