/**
 * An error breaks the host, the UI, a turn or stored data, now or at the next upgrade; outlives the plugin's unload;
 * or keeps the plugin from running. A warning is a risk. A convention is neither.
 */
export type Severity = 'error' | 'warning';

/** One thing that is wrong with a plugin. */
export interface Finding {
  severity: Severity;
  /** What happened. */
  message: string;
  /** What the plugin's users would see. */
  impact: string;
  /** What the author should change. */
  fix: string;
  /** Relative to the package root, through source maps where they ship. */
  file?: string;
  line?: number;
  /** Raw output that backs the finding, such as the host's error. May span lines. */
  evidence?: string;
}

/** What every check declares. `explain <id>` and the rule reference are generated from it. */
export interface CheckInfo {
  /** `area/claim`, such as `route/released-on-unload`. */
  id: string;
  /** The claim that holds when the check passes. */
  title: string;
  /** Markdown: what is checked, what the host does otherwise, and the usual causes. */
  explanation: string;
}

/** What a check returns: its findings (none means passed), or why it could not run. */
export type Verdict = Finding[] | { skipped: string };

/** The outcome of one check on one host. Warnings alone leave it `passed`, unless the run is strict. */
export interface CheckResult {
  id: string;
  title: string;
  host: string;
  outcome: 'passed' | 'failed' | 'skipped';
  /** Why it was skipped. */
  reason?: string;
  findings: Finding[];
}

export function toResult(check: CheckInfo, host: string, verdict: Verdict, strict: boolean): CheckResult {
  const { id, title } = check;
  if (!Array.isArray(verdict)) return { id, title, host, outcome: 'skipped', reason: verdict.skipped, findings: [] };
  const failed = verdict.some((finding) => strict || finding.severity === 'error');
  return { id, title, host, outcome: failed ? 'failed' : 'passed', findings: verdict };
}
