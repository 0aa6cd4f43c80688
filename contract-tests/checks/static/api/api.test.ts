import { expect, test } from 'vitest';
import { hostChanges } from '../../../surface/host-changes.ts';
import { pluginWith, RECORDED, verdicts } from '../test-support/plugin-in-memory.ts';
import { idioms } from './idioms.ts';

const NEWEST = '0.2.3-alpha.2';
const inject = "export const inject = ['sessions', 'agents', 'tools'];";
const applying = (body: string) =>
  pluginWith({ 'index.js': `${inject} export function apply(ctx, config) { ${body} }` });
const onSession = (body: string) => applying(`ctx.on('session/event', (session, event) => { ${body} });`);

test.for([
  'ctx.sessions.get("a").events;',
  'ctx.get("sessions")?.get("a")?.events.length;',
  'for (const each of ctx.sessions.list()) each.events.at(-1);',
  'ctx.agents.list().map(({ session: { events } }) => events.length);',
  'ctx.on("agent/pre-step", async (payload) => [...payload.agent.session.events]);',
  'ctx.tools.register({ name: "a", parameters: {}, execute: (args, exec) => exec.agent.session.events });',
  'make({ name: "a", description: "", handler({ agent }) { agent.session.events.length; } });',
  'let current = null; ctx.on("session/flush", (session) => { current = session; }); setTimeout(() => current.events.length);',
  'const last = (log) => log.events.at(-1); ctx.on("session/flush", (session) => { if (config.on) last(session); });',
  'ctx.on("session/flush", (session) => session.header.seedLength + 1);',
])('a removed member: %s', async (body) => {
  expect(await verdicts(applying(body), { host: NEWEST })).toEqual(['error api/members-exist']);
  expect(await verdicts(applying(body))).toEqual([]);
});

test.for([
  'session.snapshotEvents?.() ?? session.events;',
  'session.events ?? session.snapshotEvents();',
  'if ("eventAt" in session) session.eventAt(0); else session.events[0];',
  'if (Array.isArray(session.events)) return session.events; return session.snapshotEvents();',
  'const isNew = (it) => typeof it.snapshotEvents === "function"; isNew(session) ? session.snapshotEvents() : session.events;',
  'try { session.snapshotEvents(); } catch { session.events; }',
  'ctx.tools.register({ name: "a", parameters: {}, execute: (args) => args.agent.toUpperCase() });',
  'let value = session; value = value.id; value.toUpperCase();',
  'const idOf = (target) => (typeof target === "string" ? target.trim() : target.id); idOf(session);',
  '{ const session = { events: [] }; session.events.push(event.data.events); }',
])('probed, or a lookalike: %s', async (body) => {
  for (const host of [RECORDED, NEWEST]) expect(await verdicts(onSession(body), { host })).toEqual([]);
});

test.for([
  ['ctx.tools.registerTool({});', 'error api/members-exist'],
  ['ctx.sessions.get("a").snapshotEvents();', 'error api/members-exist'],
  ['ctx.on("turn/end", () => {});', 'error api/events-emitted'],
  ['ctx.once("agent/creatd", () => {});', 'error api/events-emitted'],
  ['ctx.on("dispose", () => {});', 'error api/events-emitted'],
  ['ctx.on("agent/before-anything", () => {});', 'warning api/events-emitted'],
  ['const TYPE = "notes/added"; ctx.agents.get("a").session.append(TYPE, {});', 'error api/known-log-types'],
  ['ctx.on("notes/added", () => {}); process.on("dispose", () => {});', undefined],
  ['ctx.on("agent/noted", () => {}); ctx.emit("agent/noted");', undefined],
  ['new FormData().append("notes/added", "");', undefined],
] as const)('%s gives %s', async ([body, verdict]) => {
  expect(await verdicts(applying(body))).toEqual(verdict ? [verdict] : []);
});

test('listening to an event and to its successor is no break', async () => {
  const plugin = applying('ctx.on("agent/session-start", () => {}); ctx.on("agent/created", () => {});');
  expect(await verdicts(plugin, { host: NEWEST })).toEqual([]);
});

test.for([
  ['session.append("user/message", {}, { surfaceOp: { op: "replace", start: 1, end: 2 } });', 'error'],
  ['session.append("assistant/message", {}, { surfaceOp: { op: "replace", ...config.span } });', 'error'],
  ['ctx.on("session/created", (made) => made.append("user/message", {}));', 'error'],
  ['fetch("/api/session.prompt");', 'error'],
  ['if (event.type === "assistant/chunk") console.log(event);', 'warning'],
  ['if (event.type !== "tool/code-dispatch") return;', 'warning'],
  ['event.data.content.find((block) => block.type === "tool-result");', 'warning'],
  ['switch (event.data.source.plugin) { case "compact": }', 'warning'],
  ['console.log(`${config.folder}` + "/session.jsonl.zstd");', 'warning'],
  ['ctx.tools.register({ name: "a", execute() {}, presentResult() {} });', 'warning'],
  ['console.log("You work in {{cwd}}.");', 'warning'],
] as const)('an outdated form: %s', async ([body, severity]) => {
  expect(await verdicts(onSession(body), { host: NEWEST })).toEqual([`${severity} api/current-idioms`]);
  expect(await verdicts(onSession(body))).toEqual([]);
});

test('a form that is chosen by the format is no break, and the newer form alone is one on an older host', async () => {
  const write = (span: string) => `session.append("user/message", {}, { surfaceOp: { op: "replace", ${span} } });`;
  const both = `if (session.header.version < 3) ${write('start: 1, end: 2')} else ${write('startSeq: 1, endSeq: 2')}`;
  for (const host of [RECORDED, NEWEST]) expect(await verdicts(onSession(both), { host })).toEqual([]);
  expect(await verdicts(onSession(write('startSeq: 1, endSeq: 2')))).toEqual(['error api/current-idioms']);
});

test('the table of changes and the finders of idioms name the same ones', () => {
  const inTable = hostChanges.flatMap(({ names }) => names.idiom ?? []);
  expect(new Set(inTable)).toEqual(new Set([...idioms.map(({ name }) => name), 'patch-list']));
});
