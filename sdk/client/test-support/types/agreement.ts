// Compiled by types.test.ts against the declarations of the installed host.
import type { LocaleRuntime } from '@deepseek-ai/dsh-client-locale/client';
import type * as Runtime from '@deepseek-ai/dsh-client-runtime/client';
import type * as Conversation from '@deepseek-ai/dsh-client-ui-conversation/client';
import type {} from '@deepseek-ai/dsh-client-ui-layout/client';
import type {} from '@deepseek-ai/dsh-client-ui-settings/client';
import type {} from '@deepseek-ai/dsh-client-ui-sidebar/client';
import type { SlotMap } from '@deepseek-ai/dsh-client-ui-slots';
import type {} from '@deepseek-ai/dsh-client-ui-tool/client';
import type { Context } from '@deepseek-ai/cordis';
import type { ClientContext, SessionsService } from '../../client-context.ts';
import type * as Ours from '../../host-shapes.ts';
import type { Slots } from '../../slot-map.ts';

/** An import that does not resolve is `any`, which would agree with everything. */
type Resolved<Host> = 0 extends 1 & Host ? unknown : Host;
declare function host<Host>(): Resolved<Host>;

host<Context>() satisfies ClientContext;
host<LocaleRuntime>() satisfies ClientContext['locale'];
host<Runtime.ISessions>() satisfies SessionsService & { open(id: string): void };
host<Runtime.ConversationSnapshot>() satisfies { running: boolean; chat: Ours.HostChat };
host<Conversation.ChatNode<'user' | 'steering'>['data']>() satisfies Ours.HostUserData;
host<Conversation.ChatNode<'assistant-step'>['data']>() satisfies Ours.HostReplyData;
host<Conversation.ChatNode<'turn-tail'>['data']>() satisfies Ours.HostTailData;
host<Runtime.RunningToolCall>() satisfies Ours.HostRunningCall;
host<Runtime.ToolResultNode>() satisfies Ours.HostSettledCall;
host<Ours.HostNodeDefinition<string>>() satisfies Runtime.ConversationNodeDefinition<string>;

type HostProps<Slot> = (Slot extends { owner: infer Owner } ? Owner : object) &
  (Slot extends { scope: 'session' } ? { sessionId: string } : object);

host<{
  [Name in keyof Slots]: {
    kind: SlotMap[Name]['kind'];
    props: HostProps<SlotMap[Name]>;
  };
}>() satisfies {
  [Name in keyof Slots]: { kind: Slots[Name]['kind'] extends 'keyed' ? 'keyed' : 'list'; props: Slots[Name]['props'] };
};
