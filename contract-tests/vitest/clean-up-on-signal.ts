let isListening = false;

/**
 * On Ctrl-C, vitest ends its workers with a signal and runs no teardown. A signal also skips the "exit" listeners that
 * end hosts and remove their homes, so they are run here.
 */
export function cleanUpOnSignal(): void {
  if (isListening) return;
  isListening = true;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => {
      // Not process.exit, which vitest replaces with a function that throws.
      process.emit('exit', 1);
      process.kill(process.pid, signal);
    });
  }
}
