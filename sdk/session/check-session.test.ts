import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { LogBuilder } from '../contracts/test-support/log-builder.ts';
import { createScratch } from '../tooling/scratch.ts';
import { FrameBatch } from './frame-batch.ts';
import { checkSession, checkSessions, type CheckSessionOptions, findSessionLogs } from './index.ts';
import { MAX_LINE_BYTES, MEBIBYTE } from './limits.ts';
import { compressFrames, toLines, writeLog } from './test-support/log-files.ts';

const scratch = createScratch('check session 会话');
afterAll(() => scratch[Symbol.dispose]());

const log = new LogBuilder(0).round({ prompt: '你好 🙂' }).round();
const header = toLines([log.header]);
const body = toLines(log.events);
const text = header + body;
const figures = { format: 0, events: log.events.length, turns: 2, surface: log.messageSeqs() };
const frames = compressFrames([header, ...log.events.map((event) => toLines([event]))]);

const plain = (content: string | Buffer, options?: CheckSessionOptions) =>
  checkSession(writeLog(scratch.path, 'a.jsonl', content), options);
const zstd = (content: string | Buffer) => checkSession(writeLog(scratch.path, 'a.jsonl.zstd', content));

function failure(rule: string, message: RegExp, line?: number) {
  return {
    ok: false,
    findings: [{ rule, severity: 'error', message: expect.stringMatching(message), ...(line && { line }) }],
  };
}

describe('sound files', () => {
  test('plain, CRLF and many frames give one result, and are left as they were', async () => {
    for (const check of [() => plain(text), () => plain(text.replaceAll('\n', '\r\n')), () => zstd(frames)]) {
      expect(await check()).toMatchObject({ ok: true, id: 'session-1', ...figures, findings: [] });
    }
    expect(readFileSync(join(scratch.path, 'a.jsonl.zstd'))).toEqual(frames);
  });

  test('a frame and a line larger than any buffer are streamed', async () => {
    const large = new LogBuilder(4).round({ prompt: '长'.repeat(MEBIBYTE) }).round();
    const bytes = compressFrames([
      toLines([large.header]),
      toLines(large.events.slice(0, -1)),
      toLines(large.events.slice(-1)),
    ]);
    expect(await zstd(bytes)).toMatchObject({ events: large.events.length, findings: [] });
  });

  test('this Node still has the internals that make small frames fast', () => {
    const batch = new FrameBatch();
    expect([batch.add(compressFrames(['a'])), batch.add(compressFrames(['b'])), batch.take().toString()]).toEqual([
      true,
      true,
      'ab',
    ]);
    batch.close();
  });

  test('citation ranges are read, unless the named host predates them', async () => {
    const ranged = text.replace(/"sourceEventSeqs":\[(\d+),[\d,]*,(\d+)\]/, '"sourceEventSeqs":[[$1,$2]]');
    expect(await plain(ranged)).toMatchObject({ ...figures, findings: [] });
    const host = {
      format: 0,
      eventTypes: new Set(log.events.map((event) => event.type as string)),
      readsRanges: false,
    };
    expect((await plain(ranged, { host })).findings[0]).toMatchObject({ rule: 'surface/citations', severity: 'error' });
  });
});

describe('a torn tail is a warning', () => {
  const torn = (events: number) => ({ ok: true, events, findings: [{ rule: 'log/torn-tail', severity: 'warning' }] });

  test('an unfinished line', async () => {
    expect(await plain(text.slice(0, -1))).toMatchObject(torn(figures.events - 1));
    expect(await plain(text.slice(0, -1), { strict: true })).toMatchObject({ ok: false });
  });

  test('a bad row after the last turn', async () => {
    expect(await plain(`${text}\n`)).toMatchObject(torn(figures.events));
  });

  test('a frame cut anywhere', async () => {
    const last = compressFrames([toLines(log.events.slice(-1))]);
    for (let cut = 5; cut < last.length; cut += 7) {
      expect(await zstd(frames.subarray(0, -cut))).toMatchObject({ ok: true, findings: [{ rule: 'log/torn-tail' }] });
    }
    // Only the checksum is missing, so the lines are kept.
    expect(await zstd(frames.subarray(0, -2))).toMatchObject(torn(figures.events));
  });
});

describe('bad files get a message that names the cause', () => {
  const withHeader = (changes: object) => toLines([{ ...log.header, ...changes }]) + body;
  const nested = `${header}{"type":"user/message","seq":0,"time":0,"surfaceOp":"append","data":{"id":"m","role":"user","source":{"kind":"user"},"content":[${'['.repeat(1e5)}${']'.repeat(1e5)}]}}\n`;

  test.each<[string, string | Buffer, string, RegExp]>([
    ['empty', '', 'log/unreadable', /empty/],
    ['no log', '# Notes\n', 'log/unreadable', /not a session log/],
    ['JSON of another kind', '{"name":"x"}', 'log/unreadable', /not a session log/],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le'), 'log/unreadable', /UTF-16/],
    ['compressed under a plain name', frames, 'log/unreadable', /compressed/],
    ['a byte-order mark', `\uFEFF${text}`, 'log/header', /byte-order mark/],
    ['old Mac line ends', text.replaceAll('\n', '\r'), 'log/header', /carriage returns/],
    ['a relative cwd', withHeader({ cwd: 'project' }), 'log/header', /cwd must be an absolute path/],
    ['a broken header', text.replace('"createdAt":1', '"createdAt":NaN'), 'log/header', /header is not JSON/],
    ['a version as text', withHeader({ version: '0' }), 'log/header', /must be a number/],
    ['a future format', withHeader({ version: 5 }), 'log/format', /format 5/],
    ['a snapshot', withHeader({ cwd: '{{cwd}}' }), 'log/snapshot', /snapshot/],
    ['a snapshot with a real cwd', `${header}{"type":"turn/start","data":{"turn":1}}\n`, 'log/snapshot', /no seq/],
    ['a blank line', `${header}\n${body}`, 'log/row', /Line 2 is blank/],
    ['a lost line', header + toLines(log.events.toSpliced(2, 1)), 'log/row', /Line 4 has seq 3 where 2 is due/],
    ['endless blank lines', text + '\n'.repeat(1e6), 'log/limit', /more than 100000 lines follow/],
    ['deep nesting', nested, 'log/limit', /nested too deeply/],
  ])('%s', async (_case, content, rule, message) => {
    expect(await plain(content)).toMatchObject(failure(rule, message));
  });

  test.each<[string, string | Buffer, string, RegExp]>([
    ['empty', '', 'log/unreadable', /empty/],
    ['plain text', text, 'log/unreadable', /not Zstandard/],
    ['one frame for everything', compressFrames([text]), 'log/frame', /exactly one header line/],
    ['a wrong checksum', Buffer.concat([frames.subarray(0, -4), Buffer.from('0000')]), 'log/frame', /checksum/],
    [
      'bytes after the frames',
      Buffer.concat([frames, Buffer.from('trailing')]),
      'log/frame',
      /does not start like one/,
    ],
    ['a frame that ends inside a line', compressFrames([header, body.slice(0, -1)]), 'log/frame', /inside a line/],
    ['a bad row in a complete frame', compressFrames([header, body, '{\n']), 'log/row', /not JSON/],
  ])('compressed: %s', async (_case, content, rule, message) => {
    expect(await zstd(content)).toMatchObject(failure(rule, message));
  });

  test('an over-long line', async () => {
    const megabyte = compressFrames(['x'.repeat(MEBIBYTE)]);
    const bytes = Buffer.concat([compressFrames([header]), ...Array(MAX_LINE_BYTES / MEBIBYTE + 1).fill(megabyte)]);
    expect(await zstd(bytes)).toMatchObject(failure('log/limit', /Line 2 is longer than the limit of 64 MiB/, 2));
  });

  test('a decompression bomb of valid rows', async () => {
    const padding = compressFrames([' '.repeat(8 * MEBIBYTE)]);
    const rows = Array.from({ length: 200 }, (_, seq) =>
      toLines([{ type: 'plan/mode', seq, time: 0, data: { active: true } }]),
    );
    const bytes = Buffer.concat([compressFrames([header]), ...rows.flatMap((row) => [padding, compressFrames([row])])]);
    expect(await zstd(bytes)).toMatchObject(failure('log/limit', /decompression bomb/));
  });
});

describe('findings', () => {
  test('give the line, the seq and the plugin, also for an audit', async () => {
    const damaged = new LogBuilder(4).round();
    const { audit } = damaged.replace(damaged.messageSeqs());
    audit.data.shadowedSeqs.pop();
    const { findings } = await plain(toLines([damaged.header, ...damaged.events]));
    expect(findings).toMatchObject([{ rule: 'audit/span', line: audit.seq + 2, seq: audit.seq, plugin: 'tidy' }]);
  });

  test('an upgrade refusal fails only a strict check, or one for a host that migrates', async () => {
    const content = text.replaceAll('{"kind":"user"}', '{"kind":"mine"}');
    const hostIn = (format: number) => ({ host: { format, eventTypes: new Set<string>() } });
    const verdicts = [];
    for (const options of [{}, { strict: true }, hostIn(2), hostIn(3)])
      verdicts.push((await plain(content, options)).ok);
    expect(verdicts).toEqual([true, false, true, false]);
  });

  test('a flood of warnings hides no error', async () => {
    const flooded = new LogBuilder(0).round();
    for (let count = 0; count < 150; count++) flooded.add('my/state', {}, { ignorable: true });
    flooded.add('my/state', {});
    const report = await plain(toLines([flooded.header, ...flooded.events]));
    expect(report).toMatchObject({ ok: false, omittedFindings: 50 });
  });
});

describe('folders', () => {
  test('each session gives the generation that the host takes, and a bad one stops nothing', async () => {
    using home = createScratch('home');
    const newer = new LogBuilder(4, 'migrated').round();
    writeLog(home.path, 'sessions/--project--/session-1/session.jsonl.zstd', frames);
    writeLog(home.path, 'sessions/--project--/session-1/session.lock', '');
    writeLog(home.path, 'sessions/--project--/migrated/session.jsonl', 'superseded');
    writeLog(home.path, 'sessions/--project--/migrated/session.v4.jsonl', toLines([newer.header, ...newer.events]));
    writeLog(home.path, 'sessions/--project--/future/session.v4.jsonl', text);
    writeLog(home.path, 'sessions/--project--/future/session.v10.jsonl', '{"type":"session","version":10}\n');
    writeLog(home.path, 'sessions/--project--/renamed/session.jsonl', text);
    writeLog(home.path, 'profiles/web/session.jsonl', 'not ours');

    const progress: number[] = [];
    const reports = await checkSessions(home.path, { onProgress: ({ done }) => progress.push(done) });
    const summary = reports.map(({ path, findings }) => [
      relative(join(home.path, 'sessions/--project--'), path),
      findings[0]?.rule,
    ]);
    expect(summary).toEqual([
      [join('future', 'session.v10.jsonl'), 'log/format'],
      [join('migrated', 'session.v4.jsonl'), undefined],
      [join('renamed', 'session.jsonl'), 'log/location'],
      [join('session-1', 'session.jsonl.zstd'), undefined],
    ]);
    expect(progress).toEqual([1, 2, 3, 4]);
  });

  test('a path that does not exist is a usage error', async () => {
    await expect(findSessionLogs(join(scratch.path, 'absent'))).rejects.toMatchObject({ blame: 'usage' });
  });
});
