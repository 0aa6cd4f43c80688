// Compiled against the built declarations, as a plugin is. Each marked line must fail, and no other.
import { createClient } from 'dsh-plugin-kit/client';
import { defineOperations, messageOf, textOf, toCurrentEvent } from 'dsh-plugin-kit/contracts';
import { configSchema, createDiagnostics, definePlugin, defineTool, serveOperations } from 'dsh-plugin-kit/host';
import type { HostContext } from 'dsh-plugin-kit/host';
import * as Type from 'typebox';

declare module 'dsh-plugin-kit/host' {
  interface HostServices {
    clock: { now(): number };
  }
  interface HostEvents {
    'clock/tick'(now: number): void;
  }
}

// An exported value needs a type that can be named.
export const Config = configSchema(Type.Object({}));

declare function use(value: unknown): void;

definePlugin({
  name: 'services',
  inject: ['clock'],
  Config: configSchema(Type.Object({ limit: Type.Integer() })),
  apply(ctx, config) {
    ctx satisfies HostContext;
    config.limit satisfies number;
    ctx.on('clock/tick', (now) => now.toFixed());
    ctx.inject(['webServer'], (web) => web.webServer.port + web.clock.now());
    // @ts-expect-error a service that is not injected
    use(ctx.tools);
    // @ts-expect-error an optional service may be absent
    use(ctx.get('webServer').port);
    // @ts-expect-error a misspelt event
    ctx.on('clock/tock', () => {});
    // @ts-expect-error a field that the config lacks
    use(config.limits);
  },
});
// @ts-expect-error with no inject, no service can be read
definePlugin({ name: 'none', apply: (ctx) => use(ctx.clock) });
// @ts-expect-error a misspelt service
definePlugin({ name: 'typo', inject: ['tool'], apply() {} });
// @ts-expect-error Cordis would wait for services named "required" and "optional"
definePlugin({ name: 'object', inject: { required: ['tools'], optional: [] }, apply() {} });
// @ts-expect-error a timer is no disposer
definePlugin({ name: 'timer', apply: () => setInterval(() => {}) });
// @ts-expect-error a headless profile could not boot
definePlugin({ name: 'web', inject: ['webServer'], apply() {} });

definePlugin({
  name: 'common',
  inject: ['sessions', 'agents', 'commands'],
  apply(ctx) {
    ctx.commands.register({
      name: 'id',
      description: '',
      handler: ({ agent }) => ({ kind: 'success', text: agent.id }),
    });
    ctx.on('session/event', (session, event) => use(messageOf(toCurrentEvent(event, session.header.version))));
    ctx.on('tools/pre-execute', async ({ name }, next) => (name === 'bash' ? { kind: 'deny', reason: 'No.' } : next()));
    ctx.on('agent/pre-step', async ({ messages }, next) => {
      if (messages.some(({ content }) => textOf(content).includes('secret'))) return { kind: 'reject' };
      const step = await next();
      if (step.kind === 'reject') return step;
      return { ...step, messages: step.messages.map((message) => ({ ...message, content: message.content.slice(1) })) };
    });
    const homeMade = { id: 'm', role: 'user', content: [], source: { kind: 'mine' } };
    // @ts-expect-error a message with a source of its own
    ctx.on('agent/pre-step', async () => ({ kind: 'enter', messages: [homeMade] }));
    // @ts-expect-error a listener that forgets `next` would fail every turn
    ctx.on('agent/pre-step', async () => {});
    // @ts-expect-error an event that newer hosts removed
    ctx.on('agent/session-start', () => {});
    // @ts-expect-error the host does not catch this listener's rejection
    ctx.on('tools/change', async () => {});
    // @ts-expect-error a member that newer hosts removed
    use(ctx.sessions.get('s')?.events);
    // @ts-expect-error an unchecked write
    use(ctx.sessions.get('s')?.append);
    // @ts-expect-error an unchecked message
    use(ctx.agents.get('s')?.followup);
    // @ts-expect-error a raw route
    use(ctx.get('webServer')?.register);
  },
});

const api = defineOperations({
  path: '/api/plugins/notes',
  version: 2,
  operations: { add: { input: Type.Object({ text: Type.String() }), output: Type.Integer() }, clear: {} },
});
declare const ctx: HostContext;
serveOperations(ctx, api, { add: ({ text }) => text.length, async clear() {} });
// @ts-expect-error a missing handler
serveOperations(ctx, api, { add: () => 1 });
// @ts-expect-error a wrong output
serveOperations(ctx, api, { add: ({ text }) => text, clear() {} });
// @ts-expect-error a field that the input lacks
serveOperations(ctx, api, { add: ({ title }) => title, clear() {} });

const client = createClient<typeof api>({ path: '/api/plugins/notes', version: 2 });
void (client.call('add', { text: '' }) satisfies Promise<number>);
void client.call('clear');
// @ts-expect-error a missing input
void client.call('add');
// @ts-expect-error a wrong input
void client.call('add', { text: 1 });
// @ts-expect-error an unknown operation
void client.call('remove');
// @ts-expect-error a stale version
createClient<typeof api>({ path: '/api/plugins/notes', version: 1 });
// @ts-expect-error another path
createClient<typeof api>({ path: '/api/plugins/note', version: 2 });

const tool = { name: 't', description: '', parameters: Type.Object({ text: Type.String() }) };
defineTool({
  ...tool,
  execute: async ({ text }) => ({ lines: [text] }),
  view: (_args, { lines }) => ({ card: 'search', shape: 'paths', paths: lines, truncated: false, total: 1 }),
});
defineTool({ ...tool, output: Type.Enum(['a', 'b']), execute: ({ text }) => (text ? 'a' : 'b') });
defineTool({ ...tool, output: Type.Object({ kind: Type.Literal('a') }), execute: async () => ({ kind: 'a' }) });
defineTool({ ...tool, output: Type.Array(Type.Object({ n: Type.Literal(1) })), execute: () => [{ n: 1 }] });
defineTool({ ...tool, execute: () => process.memoryUsage(), render: (_args, { rss }) => `${rss} bytes` });
defineTool({ ...tool, execute: ({ text }): unknown => JSON.parse(text) });
defineTool({ ...tool, async execute() {} });
// @ts-expect-error an argument that is not declared
defineTool({ ...tool, execute: ({ path }) => path });
// @ts-expect-error a value that breaks the output schema
defineTool({ ...tool, output: Type.Number(), execute: ({ text }) => text });
// @ts-expect-error a field that the value lacks
defineTool({ ...tool, execute: () => ({ a: '' }), render: (_args, value) => value.b });
// @ts-expect-error a block that the next upgrade refuses
defineTool({ ...tool, execute: () => 1, render: () => [{ type: 'json', value: 1 }] });
// @ts-expect-error a diff with no card
defineTool({ ...tool, execute: () => 1, view: () => ({ diffs: [] }) });
// @ts-expect-error a card that lacks a field
defineTool({ ...tool, execute: () => 1, view: () => ({ card: 'diff', diffs: [{ path: '', newText: '' }] }) });
// @ts-expect-error there is no read card for a running call
defineTool({ ...tool, execute: () => 1, callView: () => ({ card: 'read', title: '' }) });
// @ts-expect-error an async presenter
defineTool({ ...tool, execute: () => 1, view: async () => ({ card: 'generic' as const }) });
// @ts-expect-error parameters that are not an object
defineTool({ ...tool, parameters: Type.String(), execute: () => 1 });

// @ts-expect-error a whole message
createDiagnostics({ name: 'notes' }).record('sent', { sent: { content: [] } });
