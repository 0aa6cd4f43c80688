// Compiled against the declarations of the installed host.
import type { Context, Events } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import type { CommandDefinition } from '@deepseek-ai/dsh-commands';
import type { WebServer } from '@deepseek-ai/dsh-host-webserver';
import type { ToolResultBlock, UserMessage } from '@deepseek-ai/dsh-llm';
import type { PromptSection } from '@deepseek-ai/dsh-system-prompt';
import type * as Host from '@deepseek-ai/dsh-tools';
import { configSchema, definePlugin, runInBackground } from 'dsh-plugin-kit/host';
import type { HostContext, HostEvents, HostServices, HostTool, LiveAgent, ToolCall } from 'dsh-plugin-kit/host';
import * as Type from 'typebox';
import type { WebRoute } from '../../routes/claim-route.ts';

declare const ctx: Context;
declare const agent: Agent;
declare const tool: HostTool;
declare const call: Host.ToolRunContext;

// What the host gives fits what we expect.
ctx satisfies HostContext;
ctx satisfies HostServices;
agent satisfies LiveAgent;
call satisfies ToolCall;

// Any listener that we allow is one that the host takes.
declare const listeners: HostEvents;
type PlainEvent = Exclude<keyof HostEvents, 'tools/result' | 'agent/pre-step'>;
listeners satisfies { [Name in PlainEvent]: OmitThisParameter<Events[Name]> };
listeners['tools/result'] satisfies (...given: Parameters<Events['tools/result']>) => void;
// The host has one message type for prompts and tool results, and only the former enter a step.
type Prompt = Omit<UserMessage, 'content'> & { content: Exclude<UserMessage['content'][number], ToolResultBlock>[] };
declare const step: Omit<Parameters<Events['agent/pre-step']>[0], 'messages'> & { messages: Prompt[] };
declare const next: () => Promise<{ kind: 'reject' } | { kind: 'enter'; messages: Prompt[] }>;
void (listeners['agent/pre-step'](step, next) satisfies ReturnType<Events['agent/pre-step']>);

// What we give fits what the host expects, so a plugin typed by the host's packages can adopt one helper.
tool satisfies Host.ToolDefinition;
declare const command: Parameters<HostServices['commands']['register']>[0];
command satisfies CommandDefinition;
declare const section: Parameters<HostServices['systemPrompt']['section']>[0];
section satisfies PromptSection;
declare const route: WebRoute;
route satisfies Parameters<WebServer['register']>[0];
runInBackground(ctx, () => {});
ctx.plugin(definePlugin({ name: 'p', Config: configSchema(Type.Object({ a: Type.String() })), apply() {} }), { a: '' });

// @ts-expect-error fails only if the host's declarations were really found
ctx.webServer.port satisfies string;
// @ts-expect-error likewise
call.callId satisfies number;
