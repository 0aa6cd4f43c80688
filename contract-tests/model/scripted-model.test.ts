import { setupServer } from 'msw/node';
import { expect, onTestFinished, test } from 'vitest';
import { ScriptedModel } from './scripted-model.ts';
import { UNSCRIPTED_TEXT } from './scripted-reply.ts';
import { startScriptedModel } from './start-scripted-model.ts';

const user = (content) => ({ role: 'user', content });
const call = (id) => ({
  role: 'assistant',
  content: '',
  tool_calls: [{ id, function: { name: 'f', arguments: '{}' } }],
});
const result = (id) => ({ role: 'tool', tool_call_id: id, content: 'done' });

function ask(url, body = {}, sessionId = 'a') {
  return fetch(`${url}/chat/completions`, {
    method: 'POST',
    headers: { 'x-deepseek-harness-session-id': sessionId },
    body: JSON.stringify({ model: 'm', messages: [user('Hello')], ...body }),
  });
}

async function chunksOf(response) {
  const events = (await (await response).text()).trim().split('\n\n');
  return events.filter((event) => event !== 'data: [DONE]').map((event) => JSON.parse(event.slice('data: '.length)));
}

async function textOf(response) {
  return (await chunksOf(response)).map(({ choices }) => choices[0].delta.content ?? '').join('');
}

test('streams reasoning, text, tool calls and usage in pieces', async () => {
  await using model = await startScriptedModel();
  const usage = { inputTokens: 7, outputTokens: 3 };
  model.script({
    reasoning: '想一想🤔',
    text: 'Look.',
    toolCalls: [{ name: 'read', arguments: { path: 'a' } }],
    usage,
  });

  const chunks = await chunksOf(ask(model.url));

  const deltas = chunks.map(({ choices }) => choices[0].delta);
  expect(deltas.flatMap((delta) => delta.reasoning_content ?? [])).toEqual(['想一', '想🤔']);
  expect(deltas.map((delta) => delta.content ?? '').join('')).toBe('Look.');
  expect(deltas.map((delta) => delta.tool_calls?.[0].function.arguments ?? '').join('')).toBe('{"path":"a"}');
  expect(chunks.at(-1)).toMatchObject({ choices: [{ finish_reason: 'tool_calls' }], usage: { total_tokens: 10 } });
});

test('keeps the scripts of sessions apart, and title requests out of them', async () => {
  await using model = await startScriptedModel();
  model.scriptSession('a', { text: 'for a' });
  model.script((request) => ({ text: `shared, for ${request.sessionId}` }));

  expect(await textOf(ask(model.url, { max_tokens: 64 }))).toBe('Scripted session');
  expect(await textOf(ask(model.url, {}, 'b'))).toBe('shared, for b');
  expect(await textOf(ask(model.url))).toBe('for a');
  expect(await textOf(ask(model.url))).toBe(UNSCRIPTED_TEXT);
  expect(model.requests.map(({ purpose }) => purpose)).toEqual(['title', 'turn', 'turn', 'turn']);
});

test('fails, cuts off and stalls when told to', async () => {
  await using model = await startScriptedModel();
  const gate = Promise.withResolvers();
  model.script({ fail: { status: 503 } }, { text: 'Half', cutOff: true }, { text: 'Wait', stall: gate.promise });

  expect((await ask(model.url)).status).toBe(503);
  expect(await (await ask(model.url)).text()).not.toContain('[DONE]');

  const reader = (await ask(model.url)).body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  while (!text.includes('"it"')) text += (await reader.read()).value;
  expect(text).not.toContain('[DONE]');
  gate.resolve();
  while (!text.includes('[DONE]')) text += (await reader.read()).value;
});

test.each([
  ['an empty message', [user('a'), user(' ')], /message 2 \(user\) is empty/],
  ['an unanswered call', [user('a'), call('1'), user('b')], /"1" is not followed by its result/],
  ['a call at the end', [user('a'), call('1')], /"1" is not followed by its result/],
  ['an orphan result', [user('a'), result('1')], /result for "1"/],
  ['a second result', [user('a'), call('1'), result('1'), result('1')], /result for "1"/],
  ['no messages', [], /no messages/],
])('refuses %s, records it, and keeps the script', async (_name, messages, reason) => {
  await using model = await startScriptedModel();
  model.script({ text: 'kept' });

  const response = await ask(model.url, { messages });

  expect(response.status).toBe(400);
  expect(model.requests[0].refusal).toMatch(reason);
  expect(await textOf(ask(model.url, { messages: [user('a'), call('1'), result('1')] }))).toBe('kept');
});

test('its handlers also serve inside this process, through msw', async () => {
  const model = new ScriptedModel();
  const server = setupServer(...model.handlers);
  server.listen({ onUnhandledFrame: 'error' });
  onTestFinished(() => server.close());
  model.script({ text: 'In process.' });

  expect(await textOf(ask('http://model.invalid'))).toBe('In process.');
});
