import type { HostUse } from '../../../surface/code/host-uses.ts';
import type { Half } from '../analysis/half.ts';

export function appendCalls({ uses }: Half): HostUse[] {
  return uses.filter((use) => use.subject === 'session' && use.name === 'append' && use.arguments);
}
