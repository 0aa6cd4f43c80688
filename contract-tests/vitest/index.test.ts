import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { join } from 'node:path';
import { http, HttpResponse } from 'msw/http';
import { describe } from 'vitest';
import { folderWith } from '../../sdk/tooling/test-support/plugin-folder.ts';
import { measureSession } from '../harness/session-meter.ts';
import { serveOnLoopback } from '../model/loopback-server.ts';
import { awkwardSessions, expect, testWith } from './index.ts';
import { loadLog } from './seeds/load-log.ts';
import { storedLogOf } from './stored-log.ts';
import { TOOLBOX, useTool } from './test-support/toolbox.ts';

const test = testWith({
  plugins: [TOOLBOX],
  env: { TOOLBOX_BOOT_URL: 'https://boot.invalid/' },
  handlers: [http.get('https://boot.invalid/', () => HttpResponse.text('hello'))],
});

const textOfCall = async (session: any, input: object) => (await useTool(session, 'call', input)).toolResults[0]?.text;

describe('outside calls', () => {
  test('are answered from the boot on', async ({ host, network }) => {
    expect(await host.evaluate(() => process.env.TOOLBOX_BOOT_ANSWER)).toBe('200 hello');
    expect(network.requests.map(({ url }) => url)).toEqual(['https://boot.invalid/']);
  });

  test.for([
    ['https', false],
    ['http', false],
    ['https', true],
    ['http', true],
  ] as const)('carry bodies both ways over %s (node:http: %s)', async ([scheme, node], { session, network }) => {
    const url = `${scheme}://api.invalid/echo`;
    network.use(http.post(url, async ({ request }) => HttpResponse.text(`${await request.text()}!`, { status: 201 })));
    expect(await textOfCall(session, { url: `${url}?q=1`, body: '你好', node })).toBe('201 你好!');
    expect(network.requests.map((request) => request.url)).toEqual([`${url}?q=1`]);
    expect(await network.requests[0]?.text()).toBe('你好');
  });

  test('keep headers, redirects, empty replies and network errors', async ({ session, network }) => {
    network.use(
      http.get('https://api.invalid/old', () => HttpResponse.redirect('https://api.invalid/new')),
      http.get('https://api.invalid/new', ({ request }) => HttpResponse.text(request.headers.get('authorization'))),
      http.get('https://api.invalid/none', () => new HttpResponse(null, { status: 204 })),
      http.get('https://boot.invalid/', () => HttpResponse.error()),
    );
    expect(await textOfCall(session, { url: 'https://api.invalid/old' })).toBe('200 Bearer x');
    expect(await textOfCall(session, { url: 'https://api.invalid/none' })).toBe('204 ');
    expect(await textOfCall(session, { url: 'https://boot.invalid/' })).toMatch(/^Error: .*fetch/i);
  });

  test('go back to the first handlers for the next test, and leave loopback alone', async ({ session, network }) => {
    await using server = await serveOnLoopback(async () => new Response('local'));
    expect(await textOfCall(session, { url: server.url })).toBe('200 local');
    expect(network.requests).toEqual([]);
    expect(await textOfCall(session, { url: 'https://boot.invalid/' })).toBe('200 hello');
  });
});

describe('one test leaves nothing for the next', () => {
  let url: string;

  test('not a running turn, a file, a fallback or a disabled plugin', async ({ host, session }) => {
    url = host.url;
    writeFileSync(join(host.workspace, 'left.txt'), '');
    host.model.fallback = { text: 'Stalling', stall: true };
    await Promise.all([once(host.model, 'request'), session.send('Wait')]);
    await host.disable('toolbox');
    expect(await host.rows('toolbox')).toMatchObject([{ state: 'disabled' }]);
  });

  test('and the host is the same one', async ({ host, session }) => {
    expect(host.url).toBe(url);
    expect(existsSync(join(host.workspace, 'left.txt'))).toBe(false);
    expect(await host.evaluate((ctx) => ctx.agents.list().filter((agent: any) => agent.status !== 'idle').length)).toBe(
      0,
    );
    expect((await session.prompt('Hi')).outcome).toBe('completed');
    expect(await textOfCall(session, {})).toBe('idle');
  });

  test.concurrent.for(['a', 'b', 'c'])(
    'concurrent test %s has the model to itself',
    async (text, { host, session }) => {
      host.model.script({ text });
      expect((await session.prompt('Hi')).text).toBe(text);
    },
  );
});

describe('seeds', () => {
  test.for(awkwardSessions)('%s is valid, is metered, and goes on', async (name, { host, seed }) => {
    const session = await seed(name);
    expect(session.requests).toEqual([]);
    expect((await session.prompt('Next')).outcome).toBe('completed');
    expect(await measureSession(host, session)).toBeGreaterThan(0);
    await expect(session).toBeValidSession();

    const { messages } = session.requests[0]!;
    const { header, events } = await loadLog(await storedLogOf(host, session.id));
    const awkwardness = {
      'compacted-twice': [events.filter(({ type }) => type === 'compaction/summary').length, 2],
      forked: [typeof header.parentSession, 'string'],
      images: [messages.flatMap(({ images }) => images).length, 3],
      '1000-rounds': [
        new Set(messages.map(({ text }) => text).filter((text) => text.startsWith('Question'))).size,
        1000,
      ],
    }[name];
    expect(awkwardness[0]).toBe(awkwardness[1]);
  });

  test('models stop taking images when the test that needed them ends', async ({ host }) => {
    const models = await host.evaluate((ctx) => ctx.settings.get('llm-deepseek').models);
    expect(JSON.stringify(models)).not.toContain('image');
  });

  test('a recorded log is copied with its images, and is not changed', async ({ host, seed }) => {
    const log = await storedLogOf(host, (await seed('images')).id);
    const home = join(folderWith(), '我的 home');
    const recorded = log.replace(host.dshHome, home);
    cpSync(log, recorded);
    cpSync(join(host.dshHome, 'attachments'), join(home, 'attachments'), { recursive: true });
    await host.evaluate(
      (_, folder) => process.getBuiltinModule('fs').rmSync(folder, { recursive: true }),
      join(host.dshHome, 'attachments/v1/objects'),
    );

    const session = await seed(recorded);
    await session.prompt('Next');
    expect(session).toHaveSentToModel([
      { text: 'Question 1', images: [expect.stringContaining('image/png')] },
      { text: 'Answer 1' },
      { role: 'user' },
      { text: 'Answer 2' },
      { text: 'Next' },
    ]);
    expect(readFileSync(recorded)).toEqual(readFileSync(log));
  });

  test('a log that cannot be used is refused with the reason', async ({ seed }) => {
    const header = { type: 'session', version: 4, id: 'a', createdAt: 1, delegationDepth: 0, isSeeded: false };
    const folder = folderWith({ 'new.jsonl': `${JSON.stringify(header)}\n`, 'notes.txt': 'Hello\n' });
    await expect(seed(join(folder, 'new.jsonl'))).rejects.toThrow(/format 4, and DSH 0.1.0-rc.8 reads up to 0/);
    await expect(seed(join(folder, 'notes.txt'))).rejects.toThrow('not a session log');
    await expect(seed('compacted')).rejects.toThrow('one of: compacted-twice, forked');
  });
});

describe('matchers', () => {
  test('toHaveSentToModel compares the named fields of every message', async ({ session }) => {
    expect(() => expect(session).toHaveSentToModel([])).toThrow('has sent nothing');
    await useTool(session, 'call');
    expect(session).toHaveSentToModel([
      { text: 'Go' },
      { toolCalls: [{ name: 'call' }] },
      { role: 'tool', text: 'idle' },
    ]);
    expect(session).toHaveSentToModel(expect.arrayContaining([expect.objectContaining({ text: 'idle' })]));
    expect(session).not.toHaveSentToModel([{ text: 'Go' }]);
    expect(() => expect(session).toHaveSentToModel([{ text: 'Go' }, {}, { text: 'busy' }])).toThrow(
      expect.objectContaining({ actual: [{ text: 'Go' }, {}, { text: 'idle' }] }),
    );
  });

  test('toShowCard says why there is no such card', async ({ session }) => {
    const turn = await useTool(session, 'call');
    expect(turn).toShowCard('call', { card: 'terminal', output: expect.stringMatching(/^id/) });
    expect(turn).not.toShowCard('call', { card: 'diff' });
    expect(() => expect(turn).toShowCard('cal', {})).toThrow(
      'no result of cal. It ended as "completed". It called: call.',
    );
    const failed = await useTool(session, 'call', { url: 1 });
    expect(() => expect(failed).toShowCard('call', { card: 'generic' })).toThrow('Invalid arguments');
  });

  test('toBeValidSession names an event that the host would refuse', async ({ host, session }) => {
    await session.prompt('Hi');
    await expect(session).toBeValidSession();
    await host.evaluate((ctx, id) => void ctx.sessions.get(id).append('toolbox/note', {}), session.id);
    await expect(expect(session).toBeValidSession()).rejects.toThrow(/at seq \d+: .*toolbox\/note/);
  });

  test('toReleaseResources names the line of a leak', async ({ host, session }) => {
    await expect(host).toReleaseResources();
    await useTool(session, 'leak', { really: true });
    const source = readFileSync(join(TOOLBOX, 'src/index.ts'), 'utf8').split('\n');
    const line = source.findIndex((text) => text.includes('setInterval')) + 1;
    await expect(expect(host).toReleaseResources()).rejects.toThrow(`src/index.ts:${line}: The interval`);
  });
});
