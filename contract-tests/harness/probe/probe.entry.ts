// Loaded with `node --import` ahead of the real `dsh` script. It watches, and adds no row to the host's tree.
import { syncBuiltinESMExports } from 'node:module';
import { pathToFileURL } from 'node:url';
import { killTree } from '../kill-tree.ts';
import { send, settings } from './channel.ts';
import { importFromHost, rootOf, type Context, type Cordis } from './cordis.ts';
import { setLoading } from './drain.ts';
import { probeMethods } from './methods.ts';
import type { KitMessage, ProbeMethods } from './protocol.ts';
import { watchEffects } from './watch-effects.ts';
import { describeThrown, watchHost, watchUnhandled } from './watch-host.ts';
import { watchCordisListeners } from './watch-listeners.ts';
import { runningChildren, watchNode } from './watch-node.ts';
import { watchTimers } from './watch-timers.ts';

const started = Promise.withResolvers<void>();
const methods = Promise.withResolvers<ProbeMethods>();

async function answer({ id, method, args }: Extract<KitMessage, { type: 'call' }>): Promise<void> {
  try {
    const value: unknown = await Reflect.apply((await methods.promise)[method], undefined, args);
    send({ type: 'result', id, value });
  } catch (thrown) {
    send({ type: 'result', id, error: describeThrown(thrown) });
  }
}

function attach(cordis: Cordis, root: Context): void {
  watchHost(cordis, root);
  methods.resolve(probeMethods(root));
  // The script is already running, so this only waits for its last top-level await: the end of the boot.
  // The URL line comes earlier, and can be followed by a fatal error.
  import(pathToFileURL(settings.cli).href).then(
    () => {
      setLoading(false);
      send({ type: 'booted' });
    },
    () => undefined,
  );
}

/** The first `ctx.plugin` call is the earliest moment at which the root context can be had. */
function attachToFirstContext(cordis: Cordis): void {
  const registry = cordis.RegistryService.prototype;
  const { plugin } = registry;
  registry.plugin = function (this: typeof registry, ...args): unknown {
    registry.plugin = plugin;
    attach(cordis, rootOf(this.ctx));
    return plugin.apply(this, args);
  };
}

process.on('message', (message: KitMessage) => {
  if (message.type === 'start') started.resolve();
  else void answer(message);
});
// The kit was killed, so nobody else will end this process or its group.
process.on('disconnect', () => {
  for (const pid of [...runningChildren, process.pid]) killTree(pid);
});

const cordis = await importFromHost<Cordis>('@deepseek-ai/cordis');
watchUnhandled();
watchTimers();
watchNode();
watchEffects(cordis);
watchCordisListeners(cordis);
syncBuiltinESMExports();
attachToFirstContext(cordis);

// A package that fails to load here fails again in the boot, which reports it.
await Promise.allSettled(settings.preload.map(importFromHost));
send({ type: 'preloaded' });
await started.promise;
// From here the host alone decides when the process ends.
process.channel?.unref();
