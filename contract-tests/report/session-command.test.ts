import pc from 'picocolors';
import { afterAll, expect, test } from 'vitest';
import { LogBuilder } from '../../sdk/contracts/test-support/log-builder.ts';
import { toLines, writeLog } from '../../sdk/session/test-support/log-files.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { runCli } from '../../sdk/tooling/test-support/run-cli.ts';
import { cardLines } from './session-cards.ts';

const scratch = createScratch('session-command');
afterAll(() => scratch[Symbol.dispose]());

const session = (...args: string[]) => runCli(scratch.path, 'session', ...args);
const store = (name: string, log: LogBuilder) => writeLog(scratch.path, name, toLines([log.header, ...log.events]));
const diffs = [{ path: 'a.txt', oldText: 'same\nold\n', newText: 'same\nnew\n' }];

test('check warns of an upgrade refusal, and --strict fails it', () => {
  const log = new LogBuilder(0).round();
  const { carrier } = log.replace(log.messageSeqs());
  carrier.data.source.mine = true;
  const path = store('upgrade.jsonl', log);

  const lenient = session('check', path);
  expect(lenient.status).toBe(0);
  expect(lenient.stdout).toContain(`line ${carrier.seq + 2}, seq ${carrier.seq}, written by tidy`);
  expect(session('check', path, '--strict').status).toBe(1);
});

test('check of a home shows progress on stderr, and one document on stdout', () => {
  const log = new LogBuilder(4).round();
  for (let index = 0; index < 29; index++) store(`home/${index}/session.v4.jsonl`, log);
  writeLog(scratch.path, 'home/bad/session.v4.jsonl', '');

  const { status, stdout, stderr } = session('check', 'home', '--json');
  const { ok, sessions } = JSON.parse(stdout);
  expect([status, ok, sessions.length]).toEqual([1, false, 30]);
  expect(sessions[0]).toMatchObject({
    format: 4,
    events: log.events.length,
    turns: 1,
    surface: [4, 5, 7],
    findings: [],
  });
  expect(stderr).toContain('Checked 30 of 30 sessions');
});

test("--host applies that host's own list of event types", () => {
  const log = new LogBuilder(0).round();
  log.add('model/selection', { provider: 'p', model: 'm' });
  const path = store('later-type.jsonl', log);
  expect(session('check', path).status).toBe(0);
  expect(session('check', path, '--host', '0.1.0-rc.8')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('event/type'),
  });
});

test('a folder without logs is a usage error', () => {
  writeLog(scratch.path, 'other/notes.txt', '');
  expect(session('check', 'other')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('holds no session logs'),
  });
});

test('show marks replaced spans, draws cards and disarms escape sequences', () => {
  const log = new LogBuilder(4).round({ prompt: 'Forget me' });
  const first = log.messageSeqs();
  const tool = { name: 'edit', arguments: {}, text: 'done', meta: { diffs } };
  log.round({ prompt: '\u001B]0;title\u0007\u009B2J\rover', tool }).replace(first);

  const { status, stdout } = session('show', store('shown.jsonl', log));
  expect(status).toBe(0);
  expect(stdout).toContain('replaced 2 messages (#5 #7)');
  expect(stdout).not.toContain('Forget me');
  expect(stdout).toContain(String.raw`\u001b]0;title\u0007\u009b2J\u000dover`);
  expect(stdout).toContain('diff: Edit a.txt');
});

test('a diff card colours only the changed lines', () => {
  const colors = pc.createColors(true);
  const lines = cardLines({ card: 'diff', diffs }, () => [], colors).slice(2, -1);
  const expected = ['  same', colors.red('- old'), colors.green('+ new')];
  expect(lines).toEqual(expected.map((line) => `${colors.dim('│')} ${line}`));
});
