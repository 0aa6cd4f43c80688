import { calledThrough } from './caller.ts';
import type { Cordis, Fiber } from './cordis.ts';
import { record } from './ledger.ts';
import type { ResourceKind } from './protocol.ts';
import { spy } from './spy.ts';

/** What a registration passes through between the plugin and its fiber. */
const REGISTRIES =
  /[\\/]@deepseek-ai[\\/](cordis(-plugin-timer)?|dsh-(scope|tools|system-prompt|commands|skill|llm))[\\/]/;

function kindOf(label: string): ResourceKind {
  if (label.startsWith('ctx.on(')) return 'listener';
  return label.startsWith('tools.register') ? 'tool' : 'effect';
}

/**
 * Records the Cordis effects that plugins make. Those on a plugin's own fiber end with it,
 * so only the ones put on another, such as `ctx.root` or an agent's, are found alive after an unload.
 */
export function watchEffects(cordis: Cordis): void {
  spy<Fiber, Record<symbol, unknown>>(cordis.Fiber.prototype, 'effect', ({ self, args, result, caller }) => {
    if (!calledThrough(caller, REGISTRIES)) return;
    const label = typeof args[1] === 'string' ? args[1] : 'ctx.effect()';
    const description = result[cordis.Context.effect];
    record({ kind: kindOf(label), label, caller, isAlive: () => self.getEffects().includes(description) });
  });
}
