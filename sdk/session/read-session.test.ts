import { afterAll, expect, test } from 'vitest';
import { LogBuilder } from '../contracts/test-support/log-builder.ts';
import { createScratch } from '../tooling/scratch.ts';
import { checkSession, readTranscript, readSession, readSessionHeader } from './index.ts';
import { toLines, writeLog } from './test-support/log-files.ts';

const scratch = createScratch('read-session');
afterAll(() => scratch[Symbol.dispose]());

const store = (header: object, rows: object[]) => writeLog(scratch.path, 'session.jsonl', toLines([header, ...rows]));

async function eventsOf(path: string) {
  const events = [];
  for await (const event of readSession(path)) events.push(event);
  return events;
}

test('a packed row reads as the chunks that it stands for', async () => {
  const log = new LogBuilder(0).ask();
  const seq = log.events.length;
  const data = { ...log.position, index: 0, id: 'c', name: 'read', dt: [5, -2], args: ['{', '"a":1', '}'] };
  const path = store(log.header, [...log.events, { type: 'tool-call-chunks', seq0: seq, time0: 100, data }]);

  const chunks = (await eventsOf(path)).slice(seq);
  expect(chunks.map((event) => [event.seq, event.time])).toEqual([
    [seq, 100],
    [seq + 1, 105],
    [seq + 2, 103],
  ]);
  const chunk = { type: 'tool-call-delta', index: 0, id: 'c', name: 'read', argumentsDelta: '"a":1' };
  expect(chunks[1]).toMatchObject({ type: 'assistant/chunk', data: { ...log.position, chunk } });
  expect(await checkSession(path)).toMatchObject({ events: seq + 3, findings: [] });
});

test('early format 0 payloads read as current ones', async () => {
  const log = new LogBuilder(0, 'old').round({ tool: { name: 'read', arguments: {}, text: 'content' } });
  const [prompt, reply, result] = [log.first('user/message'), log.first('assistant/message'), log.first('tool/result')];
  log.first('turn/start').data.trigger = { kind: 'message' };
  log.first('turn/end').data.reason = { kind: 'error', step: 2, message: 'Lost' };
  Object.assign(prompt, {
    type: 'steering/message',
    data: { turn: 1, content: prompt.data.content, source: prompt.data.source },
  });
  reply.data = { turn: 1, step: 1, content: reply.data.message.content, provenance: { provider: 'p', model: 'm' } };
  const { toolCallId, content } = result.data.message.content[0];
  result.data = { turn: 1, step: 1, callId: toolCallId, content, isError: false };
  const path = store(log.header, log.events);

  const events = await eventsOf(path);
  expect(events[prompt.seq]).toMatchObject({
    type: 'user/message',
    data: { id: `legacy-message:old:${prompt.seq}`, role: 'user' },
  });
  expect(events[reply.seq]!.data).toMatchObject({
    message: { role: 'assistant', source: { kind: 'model', model: 'm' } },
  });
  expect(events[result.seq]!.data).toMatchObject({ message: { role: 'tool', toolCallId, content } });
  expect(events.at(-1)!.data).toEqual({
    turn: 1,
    reason: { kind: 'error', error: { message: 'Lost', code: 'UNKNOWN' } },
  });
  expect((await checkSession(path)).findings).toEqual([]);
});

test('a header reads in the terms of format 4', async () => {
  const { header } = new LogBuilder(0);
  expect(await readSessionHeader(store({ ...header, seedLength: 0 }, []))).toEqual({ ...header, isSeeded: true });
});

test('damage throws an error that names the file', async () => {
  const path = writeLog(scratch.path, 'session.jsonl', 'hello\n');
  for (const read of [eventsOf, readSessionHeader, readTranscript]) {
    await expect(read(path)).rejects.toThrow(`${path}: This is not a session log`);
  }
});

test.each([0, 2, 3, 4])('format %i gives the same conversation', async (format) => {
  const log = new LogBuilder(format).round({ prompt: 'First' });
  const first = log.messageSeqs();
  log.round({ prompt: 'Second', tool: { name: 'bash', arguments: {}, text: 'no\n[exit code: 1]' } }).replace(first);
  const { entries } = await readTranscript(store(log.header, log.events));

  expect(entries.map(({ message }) => message.role)).toEqual([
    'system',
    'user',
    'user',
    'assistant',
    'tool',
    'assistant',
  ]);
  expect(entries[0]!.message.content).toEqual([{ type: 'text', text: 'Be brief.' }]);
  expect(entries[1]).toMatchObject({ replaces: first, message: { source: { kind: 'plugin:tidy' } } });
  expect(entries[4]!.tool).toEqual({ name: 'bash', view: { card: 'terminal', output: 'no', exitCode: 1 } });
});
