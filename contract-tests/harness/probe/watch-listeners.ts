import { calledThrough, pluginCaller } from './caller.ts';
import { send } from './channel.ts';
import { CORDIS_ITSELF, type Cordis } from './cordis.ts';

function reportingThrows(listener: Function, site: string): Function {
  function report(thrown: unknown): never {
    const { message = String(thrown), stack = '' } = thrown instanceof Error ? thrown : {};
    send({ type: 'listener threw', thrown: { message, trace: `${stack}\n${site}` } });
    throw thrown;
  }
  return function (this: unknown, ...args: unknown[]): unknown {
    try {
      const result: unknown = Reflect.apply(listener, this, args);
      // Handing on the derived promise keeps a rejection unhandled if the host does not handle it.
      return result instanceof Promise ? result.catch(report) : result;
    } catch (thrown) {
      return report(thrown);
    }
  };
}

/** Reports what plugins' Cordis listeners throw. The host keeps only the message, and does not say whose it was. */
export function watchCordisListeners(cordis: Cordis): void {
  const events = cordis.EventsService.prototype;
  const { register } = events;
  events.register = function watched(this: unknown, label, hooks, listener, options): unknown {
    const caller = pluginCaller(watched);
    const watchedListener = calledThrough(caller, CORDIS_ITSELF) ? reportingThrows(listener, caller.site) : listener;
    return register.call(this, label, hooks, watchedListener, options);
  };
}
