import { inspect } from 'node:util';
import { calledThrough, pluginCaller } from './caller.ts';
import { send } from './channel.ts';
import { CORDIS_ITSELF, type Context, type Cordis } from './cordis.ts';
import type { LogEntry } from './protocol.ts';
import { watchRoutes } from './watch-routes.ts';

const WARN_LEVEL = 2;
/** What another host service writes when a plugin calls it is that service's write. */
const SESSION_API = /[\\/]@deepseek-ai[\\/](cordis|dsh-(session|agent|agent-loop))[\\/]/;

/** An error with its stack and causes, or any other thrown value. */
export function describeThrown(thrown: unknown): string {
  return typeof thrown === 'string' ? thrown : inspect(thrown, { depth: 4 });
}

export function watchUnhandled(): void {
  process.on('uncaughtExceptionMonitor', (error) => send({ type: 'unhandled', text: describeThrown(error) }));
  // How dsh-plugin-kit/host tells of a fault that it has contained.
  process.on('warning', ({ name, message, detail = '' }: Error & { detail?: string }) => {
    if (name === 'DshPluginFault') send({ type: 'contained', text: `${message}\n${detail}` });
  });
  process.on('unhandledRejection', (reason) => {
    // Listening must not save a process that would have died without the probe.
    if (process.listenerCount('unhandledRejection') === 1) throw reason;
    send({ type: 'unhandled', text: describeThrown(reason) });
  });
}

function forwardLogs(cordis: Cordis, root: Context): void {
  function forward(message: { type: LogEntry['level']; name: string }): void {
    const caller = pluginCaller(forward);
    const byPlugin = calledThrough(caller, CORDIS_ITSELF);
    const text = cordis.Logger.format({ formatters: { o: describeThrown } }, message);
    send({
      type: 'log',
      entry: { level: message.type, name: message.name, text, byPlugin, ...(byPlugin && { site: caller.site }) },
    });
  }
  root.logger.exporter({ levels: { default: WARN_LEVEL }, export: forward });
}

function onSessionEvent(session: { id: string }, event: { seq: number }): void {
  // Observers run inside `append`, so the writer is still on the stack.
  const caller = pluginCaller(onSessionEvent);
  if (!calledThrough(caller, SESSION_API)) return;
  send({ type: 'write', write: { sessionId: session.id, seq: event.seq, site: caller.site } });
}

function onService(name: string, service: object | undefined): void {
  if (name === 'webServer' && service) watchRoutes(service);
}

/** Reports what the host keeps to itself: its log, who registers routes, and who writes to sessions. */
export function watchHost(cordis: Cordis, root: Context): void {
  forwardLogs(cordis, root);
  root.on('internal/service', onService, { global: true });
  root.on('session/event', onSessionEvent, { global: true });
}
