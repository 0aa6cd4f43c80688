// Every difference between hosts' browser sides is decided here, by probing the running client. The older variant is
// 0.1.0-rc.8's. The newer one is from source: packages/client/ui-chat/src/client/apply.ts and
// packages/client/ui-primitives/src/index.ts@eb0a43c.
import * as primitives from '@deepseek-ai/dsh-client-ui-primitives';
import type { ComponentType } from 'react';
import type { ClientContext, Dispose, SlotRegistration } from './client-context.ts';
import type { HostChat, HostNodeDefinition, HostSessionProps, Select } from './host-shapes.ts';

interface NodeRegistry {
  register<State>(definition: HostNodeDefinition<State>): Dispose;
}

/** One of the host's components, by its export name. */
export function hostPrimitive<Props>(name: string): ComponentType<Props> {
  return (primitives as Record<string, unknown>)[name] as ComponentType<Props>;
}

/** Icons were named by size, and are now named by weight. */
export function hostIcon(name: string): ComponentType<{ size: number }> | undefined {
  const spellings = ['OutlineRegular', 'Regular', 'Outline16', 'Outline14', '16'];
  return spellings.map((suffix) => hostPrimitive<{ size: number }>(`Icon${name}${suffix}`)).find(Boolean);
}

/** The words around code blocks were optional `codeLabels`, and are now part of the required `labels`. */
export function markdownLabelProps(code: object, footnotes: string): object {
  return { codeLabels: code, labels: { code, footnotes } };
}

/** The chat was part of the session's snapshot, and now has a hook of its own. */
export function chatHookOf({ useChat, useSession }: Omit<HostSessionProps, 'sessionId'>): Select<HostChat> {
  return useChat ?? ((selector) => useSession((session) => selector(session.chat as HostChat)));
}

/** Call this once the chat's slots are declared: the chat waits for either service. */
export function nodeRegistryOf(ctx: ClientContext): NodeRegistry {
  const conversation = ctx.get('uiConversation') as { events: NodeRegistry } | undefined;
  return conversation?.events ?? (ctx.get('conversationEvents') as NodeRegistry);
}

/** The client runtime that received tools' views from the host went away together with those views. */
export function drawsToolViews(ctx: ClientContext): boolean {
  return ctx.get('conversationEvents') !== undefined;
}

/**
 * Where a Settings page's icon goes, if the host takes one. Call this once `settings.section` is declared: one entry
 * declares both (packages/client/ui-settings-general/src/client/SettingsRoot.tsx@325b2d2).
 */
export function settingsIconPlace(ctx: ClientContext, sectionId: string): SlotRegistration | undefined {
  const name = 'settings.section.icon';
  const slot = ctx.slots.spec(name);
  if (slot === undefined) return undefined;
  return slot.kind === 'keyed' ? { name, key: sectionId } : { name, id: sectionId };
}

/** Navigation moved from the session list to the workspace UI. */
export function showSession(ctx: ClientContext, sessionId: string): void {
  const workspace = ctx.get('uiWorkspace') as { openSession(id: string): void } | undefined;
  if (workspace) workspace.openSession(sessionId);
  else (ctx.get('sessions') as { open(id: string): void }).open(sessionId);
}
