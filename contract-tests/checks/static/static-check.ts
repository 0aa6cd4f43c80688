import type { HostApi } from '../../surface/host-api.ts';
import type { CheckInfo, Finding, Severity } from '../check.ts';
import type { PluginAnalysis } from './analysis/analyse-plugin.ts';
import type { Place } from './analysis/place.ts';

/** A finding at its place in the packed files. The runner takes it through source maps. */
export type PlacedFinding = Finding & Place;

/** Something the plugin needs, which a host that was not recorded may or may not have. */
export interface OpenQuestion {
  unknown: string;
}

export type Observation = PlacedFinding | OpenQuestion;

export interface Target {
  host: HostApi;
  /** The profile that the plugin is installed into. */
  profile: string;
}

export interface StaticCheck extends CheckInfo {
  /** It judges what is about to be published, and says nothing about how an installed plugin runs. */
  aboutPublishing?: boolean;
  run(plugin: PluginAnalysis, target: Target): Observation[];
}

type FindingText = Pick<Finding, 'message' | 'impact' | 'fix' | 'evidence'>;

export function finding(severity: Severity, place: Place, text: FindingText): PlacedFinding {
  return { severity, ...text, ...place };
}

export const NO_START = 'The plugin does not start. Before DSH 0.1.7, neither does the host.';
export const NO_PAGE = 'The whole page is replaced by "Failed to load plugins".';
