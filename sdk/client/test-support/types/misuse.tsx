// Compiled by types.test.ts. Each marked line must fail to compile, and no other.
import {
  addMessageAction,
  addToSlot,
  type ClientContext,
  defineClient,
  defineStrings,
  Icon,
  overlayMessages,
} from '../../index.ts';

declare const ctx: ClientContext;
const Nothing = () => null;

addToSlot(ctx, 'conversation.input.right', { id: 'a' }, ({ sessionId }) => sessionId.toUpperCase());
// @ts-expect-error A misspelt slot would never render.
addToSlot(ctx, 'conversation.input.rigth', { id: 'a' }, Nothing);
// @ts-expect-error A list needs an id.
addToSlot(ctx, 'conversation.input.right', {}, Nothing);
// @ts-expect-error A keyed slot needs a key.
addToSlot(ctx, 'tool.call.toolview', { id: 'a' }, Nothing);
// @ts-expect-error A tab needs a label.
addToSlot(ctx, 'settings.section', { id: 'a' }, Nothing);
// @ts-expect-error A slot outside any conversation has no session.
addToSlot(ctx, 'settings.general.item', { id: 'a' }, ({ sessionId }) => sessionId);
// @ts-expect-error Newer hosts have no arguments while a call is being prepared.
addToSlot(ctx, 'tool.call.toolview', { key: 'a' }, ({ block }) => ('kind' in block ? null : block.argsRaw.length));

// @ts-expect-error Tool results have no buttons.
addMessageAction(ctx, { id: 'a', on: 'tool' }, Nothing);
// @ts-expect-error A streaming reply has no identity yet.
overlayMessages(ctx, (row) => ({ text: row.message.text }));
// @ts-expect-error This is one host's export name.
export const icon = <Icon name="IconEditOutline16" />;

// @ts-expect-error Chinese lacks a key.
defineStrings({ en: { a: 'A', b: 'B' }, zh: { a: '甲' } });
// @ts-expect-error Chinese has a key of its own.
defineStrings({ en: { a: 'A' }, zh: { a: '甲', b: '乙' } });
// @ts-expect-error The parameters differ.
defineStrings({ en: { a: (count: number) => `${count}` }, zh: { a: (name: string) => name } });

defineClient({ name: 'a', inject: ['sessions'], apply: (client) => void client.sessions.list.getSnapshot() });
// @ts-expect-error The service is not injected.
defineClient({ name: 'a', apply: (client) => void client.sessions.list.getSnapshot() });
// @ts-expect-error No such service.
defineClient({ name: 'a', inject: ['sesions'], apply() {} });
