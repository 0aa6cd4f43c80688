import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchBrowser, openPage, skipWithoutBrowser, startHost } from '../../contract-tests/testing.ts';
import { kitPath } from '../tooling/kit-paths.ts';

const CARDS = ['generic', 'terminal', 'diff', 'read', 'search', 'web'];
const showCard = (kind) => ({ name: 'show_card', arguments: { kind } });
let host;
let session;
let turn;

beforeAll(async () => {
  const plugins = ['route-notes', 'host-showcase'].map((name) => kitPath('fixtures', 'plugins', 'sdk', name));
  host = await startHost({ plugins });
  session = await host.createSession();
  session.script({ toolCalls: [...CARDS, 'broken', 'unknown'].map(showCard) }, { text: 'done' });
  turn = await session.prompt('Show every card.');
});
afterAll(() => host?.close());

function addNote(text, headers = {}) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
  return host.fetch('/api/plugins/notes/add', { ...init, body: JSON.stringify({ text }) });
}

function breadcrumbs() {
  const log = readFileSync(join(host.dshHome, 'logs', 'host-showcase', 'breadcrumbs.jsonl'), 'utf8');
  return log.trimEnd().split('\n').map(JSON.parse);
}

test('the host outlives a failed start, a mistyped config and a background rejection, and prints each', () => {
  expect(host.journal.transcript).toMatch(/Plugin host-showcase failed to start: [^]*config\/title must be string/);
  expect(host.journal.transcript).toContain('DshPluginFault: Plugin failed-start failed to start: planted in apply');
  expect(host.journal.transcript).toContain('DshPluginFault: Background work failed: planted in the background');
  expect(host.journal.unhandled).toEqual([]);
  expect(turn.outcome).toBe('completed');
});

test('config arrives with its defaults, and diagnostics leave out its text', () => {
  expect(breadcrumbs()[0]).toMatchObject({ event: 'loaded', data: { everyMs: 60_000, title: { chars: 14 } } });
});

test('the declared services and events work as typed', async () => {
  const chat = await host.createSession();
  chat.script({ toolCalls: [{ name: 'glob', arguments: { pattern: '*' } }] }, { text: 'done' });
  expect((await chat.prompt('Look.')).toolResults[0].text).toContain('No globs.');
  expect(chat.requests[0].system).toContain('The listener is here.');
  expect((await chat.prompt('Forbidden')).outcome).toBe('blocked');

  const runCommand = (ctx, id) => ctx.commands.execute(ctx.agents.get(id), '/seen', [], new AbortController().signal);
  const { result } = await host.evaluate(runCommand, chat.id);
  expect(JSON.parse(result.text)).toEqual({ status: 'idle', cwd: host.workspace, unseen: [] });
});

test('a route is served behind the Origin check', async () => {
  expect((await addNote('one', { origin: 'https://other.test' })).status).toBe(403);
  expect(await (await addNote('one')).json()).toEqual({ ok: true, value: { count: 1 } });
});

test('a rival that registers later keeps the path', async () => {
  expect(await (await host.fetch('/api/plugins/contested/status', { method: 'POST' })).text()).toBe('rival');
  expect(breadcrumbs().map(({ event }) => event)).toContain('route-held');
});

test('each kind of card is delivered, and a broken one costs only the card', () => {
  const [broken, unknown] = turn.toolResults.slice(CARDS.length);
  const views = turn.toolResults.slice(0, CARDS.length).map(({ view }) => view);
  expect(views).toMatchObject(CARDS.map((card) => ({ card, title: 'From the patch' })));
  expect(broken).toMatchObject({ isError: false, view: undefined });
  expect(JSON.parse(broken.text)).toEqual({ kind: 'broken', cwd: host.workspace });
  expect(unknown).toMatchObject({ isError: true, text: expect.stringContaining('must be one of "generic"') });
});

describe.skipIf(skipWithoutBrowser())('in the browser', () => {
  let browser;
  let tab;
  beforeAll(async () => {
    browser = await launchBrowser();
    tab = await openPage(browser, host, { sessionId: session.id });
  });
  afterAll(() => browser?.close());

  test('the typed client mutates, reads, and gets a typed refusal', async () => {
    await tab.page.getByRole('button', { name: 'Notes: none' }).click();
    await tab.page.getByRole('button', { name: /Notes: .*买茶/ }).click();
    await tab.page.getByRole('button', { name: 'Notes: duplicate' }).waitFor();
    expect(tab.errors).toEqual([]);
  });

  test.each(CARDS.slice(1))('the %s card is drawn', async (card) => {
    const row = tab.page.locator('[data-chat-call-id]').nth(CARDS.indexOf(card));
    await row.getByRole('button').first().click();
    await row.getByText(`${card} body`).waitFor();
    expect(await row.locator(`[data-${card}]`).count()).toBe(1);
  });
});

test('unloading leaves nothing behind, and loading again works', async () => {
  for (const name of ['route-notes', 'host-showcase']) await host.disable(name);
  expect(breadcrumbs().at(-1).event).toBe('unloaded');
  expect(await host.resources()).toEqual([]);
  expect((await addNote('two')).status).toBe(404);

  await host.enable('route-notes');
  expect((await addNote('two')).status).toBe(200);
});

test('the cards come back after a restart', async () => {
  await host.restart();
  const entries = await host.session(session.id).history();
  const results = entries.filter(({ view }) => view?.for === 'result');
  expect(results.map(({ view }) => view.view.card)).toEqual(CARDS);
});
