import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createScratch } from '../../tooling/scratch.ts';
import { createDiagnostics } from './create-diagnostics.ts';
import { logLocation } from './log-location.ts';

let scratch;
const inScratch = (...parts) => join(scratch.path, ...parts);
const logUnder = (home) => inScratch(home, 'logs', 'notes', 'breadcrumbs.jsonl');
const open = () => createDiagnostics({ name: 'notes', env: 'NOTES_LOG' });
const entriesOf = ({ path }) => readFileSync(path, 'utf8').trimEnd().split('\n').map(JSON.parse);

beforeEach(() => {
  scratch = createScratch('diagnostics');
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, inScratch('user'));
  vi.stubEnv('DSH_HOME', inScratch('我的 home'));
  vi.stubEnv('DSH_PROFILE_DIR', inScratch('profile'));
});

afterEach(() => {
  vi.unstubAllEnvs();
  scratch[Symbol.dispose]();
});

describe('location', () => {
  test('is under DSH_HOME, else the profile, else ~/.dsh', () => {
    expect(open().path).toBe(logUnder('我的 home'));
    vi.stubEnv('DSH_HOME', ' ');
    expect(open().path).toBe(logUnder('profile'));
    vi.stubEnv('DSH_PROFILE_DIR', undefined);
    expect(open().path).toBe(logUnder('user/.dsh'));
  });

  test('follows the variable, and is off when that is empty', () => {
    vi.stubEnv('NOTES_LOG', '~/my.jsonl');
    expect(open().path).toBe(inScratch('user', 'my.jsonl'));
    vi.stubEnv('NOTES_LOG', '');
    open().record('loaded');
    expect(open().path).toBeUndefined();
    expect(statSync(inScratch('我的 home'), { throwIfNoEntry: false })).toBeUndefined();
  });

  test('is never inside the installed package, even through a link', () => {
    mkdirSync(inScratch('pkg', 'lib'), { recursive: true });
    writeFileSync(inScratch('pkg', 'package.json'), '{}');
    symlinkSync(inScratch('pkg'), inScratch('link'), 'junction');
    const locate = (override) => logLocation('notes', override, inScratch('pkg', 'lib', 'index.js'));
    expect(locate(inScratch('pkg', '..log'))).toBe(logUnder('我的 home'));
    expect(locate(inScratch('link', 'new', 'log'))).toBe(logUnder('我的 home'));
    expect(locate(inScratch('pkg-logs', 'log'))).toBe(inScratch('pkg-logs', 'log'));
    vi.stubEnv('DSH_HOME', inScratch('pkg', 'home'));
    expect(locate(undefined)).toBe(logUnder('profile'));
  });
});

test('writes versioned JSON lines', () => {
  const log = open();
  log.record('edit', { sessionId: 'session-1a', messageId: 'm:1', seqs: [4, 5], ok: true });
  expect(entriesOf(log)).toEqual([
    {
      v: 1,
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      event: 'edit',
      data: { sessionId: 'session-1a', messageId: 'm:1', seqs: [4, 5], ok: true },
    },
  ]);
});

test('holds no message text', () => {
  const log = open();
  const error = Object.assign(new Error('cannot parse hunter2'), { code: 'E_PARSE' });
  const fields = { note: 'my hunter2', zh: '你好', newText: 'hunter2', list: ['a hunter2'], raw: { a: 'hunter2' } };
  log.record('said hunter2', { ...fields, 'key hunter2': 1, error });
  expect(readFileSync(log.path, 'utf8')).not.toMatch(/hunter2|你好/);
  expect(entriesOf(log)[0].data).toMatchObject({ newText: { chars: 7 }, error: { name: 'Error', code: 'E_PARSE' } });
});

test('cuts an oversize entry, which stays valid JSON', () => {
  const log = open();
  log.record('big', Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`id${n}`, 'x'.repeat(100)])));
  expect(statSync(log.path).size).toBeLessThanOrEqual(4096);
  expect(entriesOf(log)).toMatchObject([{ event: 'big', truncated: true, data: { id0: 'x'.repeat(100) } }]);
});

test('stays within 256 KiB and keeps the newest entries whole', () => {
  const log = open();
  for (let n = 0; n < 300; n++) {
    log.record('tick', { n, ids: Array(25).fill('x'.repeat(100)) });
    expect(statSync(log.path).size).toBeLessThanOrEqual(256 * 1024);
  }
  const kept = entriesOf(log).map(({ data }) => data.n);
  expect(kept.length).toBeGreaterThan(40);
  expect(kept).toEqual(kept.map((_, index) => 300 - kept.length + index));
});

test('never throws', () => {
  const unreadable = Object.defineProperty({}, 'a', { enumerable: true, get: () => JSON.parse('{') });
  expect(() => open().record('edit', unreadable)).not.toThrow();
  writeFileSync(inScratch('file'), '');
  for (const path of [inScratch('file', 'log'), scratch.path]) {
    vi.stubEnv('NOTES_LOG', path);
    expect(() => open().record('edit')).not.toThrow();
  }
});
