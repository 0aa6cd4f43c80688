import { constants } from 'node:os';
import { runCleanups } from '../../sdk/tooling/cleanup.ts';

let interrupted = false;

/** True once a signal has arrived. Failures after that are its effect, and are not reported. */
export function wasInterrupted(): boolean {
  return interrupted;
}

/** The first signal ends children gracefully. A second exits at once, which kills them. */
export function exitOnInterrupt(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      const exit = (): never => process.exit(128 + constants.signals[signal]);
      if (interrupted) exit();
      interrupted = true;
      process.stderr.write(`\ndsh-kit: interrupted by ${signal}; cleaning up.\n`);
      void runCleanups().then(exit);
    });
  }
}
