// Compiled against the declarations of the installed host.
import type { Context } from '@deepseek-ai/cordis';
import type { WebServer } from '@deepseek-ai/dsh-host-webserver';
import type * as Host from '@deepseek-ai/dsh-tools';
import { configSchema, definePlugin, runInBackground } from 'dsh-plugin-kit/host';
import type { HostContext, HostTool, PluginContext, ToolCall, WebServerService } from 'dsh-plugin-kit/host';
import * as Type from 'typebox';

declare const ctx: Context;
declare const tool: HostTool;
declare const call: Host.ToolRunContext;

// What the host gives fits what we expect.
ctx satisfies HostContext;
ctx satisfies Pick<PluginContext<'tools' | 'webServer'>, 'tools' | 'webServer'>;
ctx.webServer satisfies WebServerService;
call satisfies ToolCall;
ctx.on('tools/change', () => {});

// What we give fits what the host expects, so a plugin typed by the host's packages can adopt one helper.
tool satisfies Host.ToolDefinition;
declare const route: Parameters<WebServerService['register']>[0];
route satisfies Parameters<WebServer['register']>[0];
runInBackground(ctx, () => {});
ctx.plugin(definePlugin({ name: 'p', Config: configSchema(Type.Object({ a: Type.String() })), apply() {} }), { a: '' });

// @ts-expect-error fails only if the host's declarations were really found
ctx.webServer.port satisfies string;
// @ts-expect-error likewise
call.callId satisfies number;
