import type { IncomingMessage, ServerResponse } from 'node:http';
import type { HostTool } from './tools/host-tool.ts';

/**
 * The host services that `inject` may name. Add others by module augmentation, with the members you use.
 *
 * @example
 * declare module 'dsh-plugin-kit/host' {
 *   interface HostServices {
 *     clock: { now(): number };
 *   }
 * }
 */
export interface HostServices {
  tools: ToolsService;
  webServer: WebServerService;
}

/**
 * The host events that `ctx.on` may name. Add the ones you listen to by module augmentation.
 *
 * @example
 * declare module 'dsh-plugin-kit/host' {
 *   interface HostEvents {
 *     'clock/tick'(now: number): void;
 *   }
 * }
 */
export interface HostEvents {
  'tools/change'(): void;
}

/**
 * The `tools` service. A registration ends with the plugin that made it.
 *
 * @example
 * ctx.tools.register(defineTool({ name: 'now', description: 'Tells the time.', parameters: Type.Object({}), execute: Date }));
 */
export interface ToolsService {
  register(tool: HostTool): () => void;
}

/**
 * The `webServer` service, which headless profiles lack. A raw route is neither guarded nor tied to the plugin:
 * prefer `serveOperations`.
 *
 * @example
 * const url = `http://127.0.0.1:${ctx.webServer.port}`;
 */
export interface WebServerService {
  readonly host: string;
  readonly port: number;
  register(route: WebRoute): () => void;
}

export interface WebRoute {
  kind: 'exact' | 'prefix';
  path: string;
  handler: (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;
}
