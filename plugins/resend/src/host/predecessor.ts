import type { SessionContext } from 'dsh-plugin-kit/host';

interface Loader {
  entries(): Iterable<{ disabled: boolean; options: { name: string } }>;
}

/**
 * dsh-resend serves the same route, and throws if it finds it taken, which ends the boot on some hosts. Either plugin
 * may start first, so it is not enough to see that the route is free.
 */
export function isPredecessorEnabled(ctx: SessionContext): boolean {
  const rows = (ctx.get('loader') as Loader | undefined)?.entries() ?? [];
  return [...rows].some((row) => row.options.name === 'dsh-resend' && !row.disabled);
}
