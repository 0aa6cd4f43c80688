import { objectField } from '../../../sdk/tooling/manifest.ts';
import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { CheckInfo } from '../check.ts';
import { gistOf } from '../live/evidence.ts';
import type { LiveFinding, LiveVerdict } from '../live/live-contract.ts';
import type { Baseline } from './baseline.ts';
import type { PluginFrames } from './plugin-frames.ts';
import type { Visit } from './visit.ts';

export interface BrowserContext {
  plugin: PackedPlugin;
  /** The host's version. */
  host: string;
  visit: Visit;
  /** The same visit with no plugin. */
  baseline: Baseline;
  frames: PluginFrames;
  companions: { name: string; frames: PluginFrames }[];
}

/** One promise that a plugin keeps in the host's web page. */
export interface BrowserContract extends CheckInfo {
  check(context: BrowserContext): LiveVerdict;
}

/** Why the visit did not get as far as a contract needs. */
export function cutShort({ startFailure, interruption }: Visit): { skipped: string } {
  return { skipped: startFailure === undefined ? (interruption ?? '') : 'The page does not start.' };
}

/** Why there is no running client half to judge. */
export function withoutClient({ plugin, visit }: BrowserContext): { skipped: string } {
  if (objectField(plugin.manifest, 'dsh').client === undefined) return { skipped: 'The plugin has no client half.' };
  if (visit.startFailure !== undefined || visit.interruption !== undefined) return cutShort(visit);
  return { skipped: 'The page does not run the client half.' };
}

/** The evidence, file and line of a finding, from an error's text in the page. */
export function backedBy(text: string, frames: PluginFrames): Pick<LiveFinding, 'evidence' | 'trace'> {
  const trace = frames.asInstalled(text);
  return { evidence: gistOf(trace), trace };
}
