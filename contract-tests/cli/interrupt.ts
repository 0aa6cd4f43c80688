import { constants } from 'node:os';
import { runCleanups } from '../../sdk/tooling/cleanup.ts';

/** One Ctrl-C arrives several times: from the terminal, and from each of npm and npx above us. */
const ECHO_MS = 500;

let interruptedAt: number | undefined;

/** True once a signal has arrived. Failures after that are its effect, and are not reported. */
export function wasInterrupted(): boolean {
  return interruptedAt !== undefined;
}

/** The first signal ends children gracefully. A second exits at once, which kills them. */
export function exitOnInterrupt(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      const exit = (): never => process.exit(128 + constants.signals[signal]);
      if (interruptedAt !== undefined) {
        if (performance.now() - interruptedAt > ECHO_MS) exit();
        return;
      }
      interruptedAt = performance.now();
      process.stderr.write(`\ndsh-kit: interrupted by ${signal}; cleaning up.\n`);
      void runCleanups().then(exit);
    });
  }
}
