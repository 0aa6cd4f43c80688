import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { startHost, type StartedHost } from '../harness/start-host.ts';
import { readRecording } from '../recording/recording-files.ts';
import { startScriptedModel, type ServedModel } from './start-scripted-model.ts';

let model: ServedModel;
beforeAll(async () => {
  model = await startScriptedModel();
});
beforeEach(() => void model.clearScripts());
afterAll(() => model[Symbol.asyncDispose]());

const lastRequest = () => model.requests.findLast(({ purpose }) => purpose === 'turn');

describe("with a real Messages client, the host's pi-ai adapter", () => {
  let host: StartedHost;
  beforeAll(async () => {
    const route = {
      api: 'anthropic-messages',
      baseURL: model.url,
      apiKeyEnv: 'DEEPSEEK_API_KEY',
      reasoning: 'high',
      retryPolicy: { mode: 'normal', maxRetries: 0 },
      models: [{ id: 'any', input: ['text', 'image'], reasoningEfforts: { off: null, high: 'high' } }],
    };
    host = await startHost({
      patch: [
        { id: 'llm-pi-ai', config: { providers: { scripted: route } } },
        { id: 'agent-default-model', config: { provider: 'scripted', model: 'any' } },
      ],
    });
  });
  afterAll(() => host.close());

  test('reasoning, text, parallel calls and usage arrive, and come back in the next request', async () => {
    writeFileSync(join(host.workspace, '笔记.txt'), 'A note.\n');
    const toolCalls = ['笔记.txt', 'absent.txt'].map((file_path) => ({ name: 'read', arguments: { file_path } }));
    const usage = { inputTokens: 123, outputTokens: 45 };
    model.script({ reasoning: 'Two files 🤔', text: 'Looking.', toolCalls }, { text: '读完了。', usage });
    const turn = await (await host.createSession()).prompt('Read both.');

    expect(turn).toMatchObject({ outcome: 'completed', text: '读完了。' });
    expect(turn.toolResults.map(({ isError }) => isError)).toEqual([false, true]);
    expect(turn.entries.filter(({ event }) => event.type === 'assistant/message')).toMatchObject([
      {
        event: {
          data: { message: { content: [{ type: 'reasoning', text: 'Two files 🤔' }, { text: 'Looking.' }, {}, {}] } },
        },
      },
      { event: { data: { usage } } },
    ]);
    const request = lastRequest();
    expect(request).toMatchObject({ path: '/v1/messages', refusal: undefined, system: expect.stringMatching(/\w/) });
    expect(request?.tools).toContainEqual(expect.objectContaining({ name: 'read', parameters: expect.any(Object) }));
    expect(request?.messages.slice(-3)).toMatchObject([
      { role: 'assistant', text: 'Looking.', toolCalls: [{ arguments: '{"file_path":"笔记.txt"}' }, { name: 'read' }] },
      { role: 'tool', text: expect.stringContaining('A note.') },
      { role: 'tool' },
    ]);
    expect(JSON.stringify(request?.body)).toContain('"thinking":"Two files 🤔"');
    expect(model.requests.filter(({ purpose }) => purpose === 'title')).toHaveLength(1);
  });

  test('an image reaches the model', async () => {
    const data = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
    const session = await host.createSession();
    await session.prompt([
      { type: 'text', text: 'See.' },
      { type: 'image', mediaType: 'image/png', data },
    ]);
    expect(lastRequest()?.messages[0]).toMatchObject({ text: 'See.', images: [`data:image/png;base64,${data}`] });
  });

  test.for([
    [
      { text: 'Too long', maxTokens: true },
      { outcome: 'max-tokens', text: 'Too long' },
    ],
    [{ text: 'Half', cutOff: true }, { outcome: 'error' }],
    [
      { fail: { status: 400, message: 'No.' } },
      { outcome: 'error', error: { message: expect.stringContaining('No.') } },
    ],
  ] as const)('%j ends the turn as it should', async ([reply, expected]) => {
    model.script(reply);
    expect(await (await host.createSession()).prompt('Go.')).toMatchObject(expected);
  });

  test('a stalled reply can be stopped', async () => {
    const session = await host.createSession();
    model.script({ text: 'Half of it', stall: true });
    await session.send('Go.');
    await expect.poll(async () => JSON.stringify(await session.history()), { timeout: 30_000 }).toContain('"it"');
    await session.cancel();
    expect(await session.waitForTurn()).toMatchObject({ outcome: 'aborted', text: 'Half of it' });
  });
});

describe('requests', () => {
  const post = (body: unknown) => fetch(`${model.url}/v1/messages`, { method: 'POST', body: JSON.stringify(body) });
  const text = (words: string) => ({ type: 'text', text: words });
  const user = (...content: object[]) => ({ role: 'user', content });
  const call = { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'read', input: {} }] };
  const result = { type: 'tool_result', tool_use_id: 'a', content: 'ok' };
  const hello = user(text('Hi.'));

  test.for([
    [{ messages: [] }, 'no messages'],
    [{ messages: [user()] }, 'is empty'],
    [{ messages: [user(text('Hi.'), text(' '))] }, 'is empty'],
    [{ messages: [hello, call] }, 'not followed by its result'],
    [{ messages: [hello, call, user(text('First.'), result)] }, 'not followed by its result'],
    [{ messages: [user(result)] }, 'did not call'],
    [{ messages: [hello], tools: [{ name: 'a.b' }] }, 'tool name'],
    [{ messages: [{ role: 'tool', content: 'ok' }] }, 'not a request of this protocol'],
    [{ messages: [hello], max_tokens: undefined }, 'not a request of this protocol'],
  ] as const)('%j is refused', async ([body, reason]) => {
    const response = await post({ model: 'any', max_tokens: 10, ...body });
    expect(response.status).toBe(400);
    expect(await response.json()).toMatchObject({ type: 'error', error: { message: expect.stringContaining(reason) } });
  });

  test("DSH's own adapter, which merges user messages, reads as the same conversation on both wires", async () => {
    const bodyOf = (version: string) =>
      readRecording(kitPath('fixtures', version)).scenarios.replacement?.requests?.[0];
    await (await post(bodyOf('0.1.7-rc.2'))).text();
    const merged = lastRequest();
    const body = JSON.stringify(bodyOf('0.1.0-rc.8'));
    await (await fetch(`${model.url}/chat/completions`, { method: 'POST', body })).text();
    expect(merged).toMatchObject({ path: '/v1/messages', system: lastRequest()?.system });
    expect(merged?.messages).toEqual(lastRequest()?.messages);
  });

  test('a system update in the history joins the system prompt', async () => {
    const update = { role: 'system', content: [text('Later.'), { type: 'tool_addition' }] };
    await (await post({ max_tokens: 10, system: 'First.', messages: [hello, call, user(result), update] })).text();
    expect(lastRequest()).toMatchObject({ system: 'First.\nLater.', refusal: undefined });
  });
});
