/** The console is the only place where a contained fault shows: the host does not print `ctx.logger`. */
export function reportFault(what: string, error: unknown): void {
  // oxlint-disable-next-line no-console
  console.error(`${what}:`, error);
}
