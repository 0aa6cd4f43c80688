// Mirrors the verdicts of packages/boot/app-boot/src/plugin-compatibility.ts at eb0a43c (peers) and c1dbb40 (engines).
import satisfies from 'semver/functions/satisfies.js';
import { nearestKnownHost, type VersionGate } from './known-hosts.ts';
import { isDshPart } from './part-names.ts';

/** A field of package.json for which a host refuses the plugin. */
export interface GateRefusal {
  /** Such as `['engines', 'dsh']` or `['peerDependencies', '@deepseek-ai/dsh-tools']`. */
  path: string[];
  value: unknown;
  /** `unmet`: a range that is empty, invalid or excludes the host. `malformed`: a value of the wrong type. */
  reason: 'unmet' | 'malformed';
}

/** Among peers, and only there, these stand for the running host. */
const workspaceRanges = new Set(['workspace:*', 'workspace:^', 'workspace:~']);

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function judgeRange(path: string[], value: unknown, version: string): GateRefusal[] {
  if (typeof value !== 'string') return [{ path, value, reason: 'malformed' }];
  // To semver an empty range admits everything; to the host, nothing.
  const met = value.trim() !== '' && satisfies(version, value, { includePrerelease: true });
  return met ? [] : [{ path, value, reason: 'unmet' }];
}

function judgePeers(peers: unknown, version: string): GateRefusal[] {
  if (peers === undefined) return [];
  if (!isObject(peers)) return [{ path: ['peerDependencies'], value: peers, reason: 'malformed' }];
  return Object.entries(peers).flatMap(([name, range]) => {
    // The host checks the type of every peer's range, also of peers that are not its own.
    const exempt = typeof range === 'string' && (!isDshPart(name) || workspaceRanges.has(range));
    return exempt ? [] : judgeRange(['peerDependencies', name], range, version);
  });
}

/**
 * Why DSH `version` refuses a plugin with this package.json; empty if it lets the plugin in.
 * Pass `gate` to ask what another kind of gate would say of that version.
 */
export function gateRefusals(
  manifest: Record<string, unknown>,
  version: string,
  gate: VersionGate = nearestKnownHost(version).versionGate,
): GateRefusal[] {
  if (gate === 'none') return [];
  const { engines, peerDependencies } = manifest;
  if (gate === 'engines' && engines !== undefined) {
    if (!isObject(engines)) return [{ path: ['engines'], value: engines, reason: 'malformed' }];
    if (engines.dsh !== undefined) return judgeRange(['engines', 'dsh'], engines.dsh, version);
  }
  return judgePeers(peerDependencies, version);
}

/** Whether the plugin says that it supports `version`, be that enforced there or not. */
export function declaresSupport(manifest: Record<string, unknown>, version: string): boolean {
  return gateRefusals(manifest, version, 'engines').length === 0;
}
