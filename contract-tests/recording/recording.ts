import type { Evidence } from '../hosts/known-hosts.ts';

/** What one scenario showed, normalised. */
export interface ScenarioRecord {
  /** The session's header, then each event in the host's own spelling. */
  log?: unknown[];
  /** The cards that the host sent with the history. Hosts that send none have an empty list. */
  views?: unknown[];
  /** What the model received. */
  requests?: unknown[];
  /** Answers that matter as they are, and not just in shape. */
  facts?: Record<string, unknown>;
}

/** The fixtures of one host version. */
export interface Recording {
  version: string;
  evidence: Evidence;
  sessionFormat: number;
  /** For fixtures from source: the upstream files that were read, each with its commit. */
  sources?: string[];
  scenarios: Record<string, ScenarioRecord>;
  /** A `HostSurface`. Only a real host gives one. */
  surface?: unknown;
}
