import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, testWith } from 'dsh-plugin-kit/vitest';
import { afterAll } from 'vitest';
import { Chat, post } from './test-support/chat.ts';
import { writeAsDshResend } from './test-support/dsh-resend.ts';

// A stand-in for dsh-resend 0.2.0, which runs only on format 4. Like it, it fails if its route is taken. It waits
// for our plugin, so that the route is free when that looks.
const STAND_IN = {
  'package.json': JSON.stringify({
    name: 'dsh-resend',
    version: '0.2.0',
    type: 'module',
    main: 'index.js',
    dsh: { bundle: { patch: './cordis.patch.yml' } },
  }),
  'cordis.patch.yml': '- insert: [{ id: dsh-resend, name: dsh-resend }]',
  'index.js': `export const inject = ['webServer', 'connection'];
    export const apply = async (ctx) => {
      const isOursActive = () =>
        [...ctx.get('loader').entries()].some((row) => row.options.name === 'dsh-kit-resend' && row.fiber?.state === 2);
      do await new Promise((resolve) => setTimeout(resolve, 50));
      while (!isOursActive());
      const handler = (request, response) => response.end('"dsh-resend"');
      ctx.effect(() => ctx.webServer.register({ kind: 'prefix', path: '/api/plugins/resend', handler }));
    };`,
};

const scratch = mkdtempSync(join(tmpdir(), 'resend-'));
const breadcrumbs = join(scratch, '诊断 log.jsonl');
const standIn = join(scratch, 'dsh-resend');
mkdirSync(standIn);
for (const [name, text] of Object.entries(STAND_IN)) writeFileSync(join(standIn, name), text);
afterAll(() => rmSync(scratch, { recursive: true }));

const test = testWith({ plugins: ['.', standIn], env: { DSH_RESEND_BREADCRUMB: breadcrumbs } });

test('leaves the route to dsh-resend, says so, and lets the host boot', async ({ host }) => {
  expect(await post(host, 'status', {})).toBe('dsh-resend');
  expect(host.journal.transcript).toContain('dsh-kit-resend is inactive');
  expect(readFileSync(breadcrumbs, 'utf8')).toContain('route-held');
  expect(existsSync(join(host.dshHome, 'logs', 'dsh-resend'))).toBe(false);
});

test('leaves alone a route that dsh-resend leaked', async ({ host }) => {
  await host.disable('dsh-kit-resend');
  await host.disable('dsh-resend');
  await host.evaluate((ctx) => {
    const handler = (_request: unknown, response: any) => response.end('"leaked"');
    ctx.webServer.register({ kind: 'prefix', path: '/api/plugins/resend', handler });
  });
  await host.enable('dsh-kit-resend');
  expect(await post(host, 'status', {})).toBe('leaked');
  expect(readFileSync(breadcrumbs, 'utf8').match(/route-held/g)).toHaveLength(2);
  await host.restart();
});

test('shows and carries on a conversation that dsh-resend edited', async ({ host }) => {
  const chat = await Chat.start(host, 2);
  const [, a1, q2, a2] = (await chat.rows()).map(({ seq }) => seq) as [number, number, number, number];
  const firstEdit = await writeAsDshResend(chat, { seqs: [a1], edit: 'first edit' });
  await writeAsDshResend(chat, { seqs: [firstEdit], edit: 'second edit' });
  chat.session.script({ text: 'B2' });
  await writeAsDshResend(chat, { seqs: [q2, a2], prompt: 'R2' });
  await chat.session.waitForTurn();
  await host.restart({ remove: ['dsh-resend'] });

  expect(await chat.shown()).toEqual(['Q1', 'second edit', 'R2', 'B2']);
  await chat.call('revertReply', await chat.find('A1'));
  expect(await chat.resend('regenerate', await chat.find('B2'))).toEqual(['Q1', 'revert:A1', '…', 'R2']);
  expect((await chat.call('versions', await chat.find('R2'))).map(({ reply }) => reply)).toEqual(['A2', 'B2', 'again']);
});
