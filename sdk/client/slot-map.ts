import type { HostRunningCall, HostSettledCall } from './host-shapes.ts';

interface InSession {
  sessionId: string;
}

/**
 * The slots that `addToSlot` knows, each with its kind and the props it passes. They exist in 0.1.0-rc.8. Add others
 * by declaration merging.
 *
 * @example
 * declare module 'dsh-plugin-kit/client' {
 *   interface Slots { 'other-plugin.toolbar': { kind: 'list'; props: { wide: boolean } } }
 * }
 */
export interface Slots {
  'conversation.chat.assistant-actions': { kind: 'list'; props: InSession & { messageId: string } };
  'conversation.composer.dock': { kind: 'list'; props: InSession };
  'conversation.input.dock': { kind: 'list'; props: InSession };
  'conversation.input.left': { kind: 'list'; props: InSession };
  'conversation.input.right': { kind: 'list'; props: InSession };
  'conversation.session.header.actions': { kind: 'list'; props: InSession };
  'conversation.session.header.utilities': { kind: 'list'; props: InSession };
  'conversation.view': { kind: 'tabs'; props: InSession };
  'settings.action': { kind: 'list'; props: object };
  'settings.general.item': { kind: 'list'; props: object };
  'settings.plugins.tab': { kind: 'tabs'; props: object };
  'settings.section': { kind: 'tabs'; props: { close: () => void } };
  'shell.overlay': { kind: 'list'; props: object };
  'sidebar.footer.action': { kind: 'list'; props: { wide: boolean } };
  'tool.call.toolview': {
    kind: 'keyed';
    props: InSession & {
      callId: string;
      toolName: string;
      block: HostRunningCall | HostSettledCall;
      cwd?: string | undefined;
      openFile: (path: string) => void;
      inspect?: (() => void) | undefined;
    };
  };
}

/**
 * The props that a slot passes to its components.
 *
 * @example
 * function Badge({ sessionId }: SlotProps<'conversation.input.right'>) { return <code>{sessionId}</code>; }
 */
export type SlotProps<Name extends keyof Slots> = Slots[Name]['props'];
