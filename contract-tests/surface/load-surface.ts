import { readFileSync } from 'node:fs';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { isAtLeast, knownHosts } from '../hosts/known-hosts.ts';
import type { HostSurface } from './host-surface.ts';

const loaded = new Map<string, HostSurface>();

/** The newest recorded surface that is not after this version, or else the oldest. */
export function nearestSurface(version: string): HostSurface {
  const recorded = knownHosts.filter((host) => host.evidence === 'recorded');
  const nearest = recorded.findLast((host) => isAtLeast(version, host.version)) ?? knownHosts[0];
  const surface =
    loaded.get(nearest.version) ??
    (JSON.parse(readFileSync(kitPath('fixtures', nearest.version, 'surface.json'), 'utf8')) as HostSurface);
  loaded.set(nearest.version, surface);
  return surface;
}
