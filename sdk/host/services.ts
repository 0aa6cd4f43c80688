import type { LiveAgent, LiveSession } from './live-session.ts';
import type { HostTool } from './tools/host-tool.ts';

/**
 * The host services that a plugin may name. Add others by module augmentation, with the members you use.
 *
 * @example
 * declare module 'dsh-plugin-kit/host' {
 *   interface HostServices {
 *     clock: { now(): number };
 *   }
 * }
 */
export interface HostServices {
  agents: AgentsService;
  commands: CommandsService;
  sessions: SessionsService;
  systemPrompt: SystemPromptService;
  tools: ToolsService;
  webServer: WebServerService;
}

/**
 * The `agents` service, which knows the live ones only.
 *
 * @example
 * const isAnyBusy = ctx.agents.list().some((agent) => agent.status === 'running');
 */
export interface AgentsService {
  get(sessionId: string): LiveAgent | undefined;
  list(): readonly LiveAgent[];
}

/**
 * The `commands` service, for slash commands. A registration ends with the plugin that made it.
 *
 * @example
 * ctx.commands.register({ name: 'ping', description: 'Answers.', handler: () => ({ kind: 'success', text: 'pong' }) });
 */
export interface CommandsService {
  register(command: {
    /** Lower case, without the slash. */
    name: string;
    description: string;
    /** For a command that takes text after its name. */
    input?: { hint: string };
    handler(call: { agent: LiveAgent; rawInput: string; signal: AbortSignal }): CommandResult | Promise<CommandResult>;
  }): () => void;
}

type CommandResult = { kind: 'success'; text?: string } | { kind: 'error'; text: string };

/**
 * The `sessions` service, which knows the live ones only. `getConversation` also reads stored ones.
 *
 * @example
 * const workspace = ctx.sessions.get(sessionId)?.header.cwd;
 */
export interface SessionsService {
  get(sessionId: string): LiveSession | undefined;
  list(): readonly LiveSession[];
}

/**
 * The `systemPrompt` service. A section ends with the plugin that made it. The host reads `{{name}}` in a text as a
 * variable and fails the turn if it has none, so put no user's text there.
 *
 * @example
 * ctx.systemPrompt.section({ name: 'notes:guidance', order: 150, text: 'Save lasting facts with add_note.' });
 */
export interface SystemPromptService {
  section(section: { name: string; order: number; text: string | (() => string) }): () => void;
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
 * The `webServer` service, which headless profiles lack. Its `register` is left out, because a raw route is neither
 * guarded nor tied to the plugin: use `serveOperations`.
 *
 * @example
 * ctx.inject(['webServer'], (web) => announce(`http://127.0.0.1:${web.webServer.port}`));
 */
export interface WebServerService {
  readonly host: string;
  readonly port: number;
}
