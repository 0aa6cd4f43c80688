import { SINCE } from '../contracts/formats.ts';
import type { SessionFinding } from '../contracts/rules/finding.ts';
import { pluginOf } from '../contracts/rules/log-state.ts';
import { SessionRules } from '../contracts/rules/session-rules.ts';
import { findSessionLogs } from './find-logs.ts';
import { FindingList } from './finding-list.ts';
import { exactLegacyHeader, type StoredHeader } from './header.ts';
import { limitFault } from './limits.ts';
import { checkLocation } from './location.ts';
import { LogFault } from './log-fault.ts';
import { LogFile } from './log-file.ts';

/**
 * What one installed host knows, from its `@deepseek-ai/dsh-session` package.
 *
 * @example
 * const host: SessionHost = { format: SESSION_FORMAT_VERSION, eventTypes: KNOWN_SESSION_EVENT_TYPES };
 */
export interface SessionHost {
  format: number;
  eventTypes: ReadonlySet<string>;
  /** False for the first format 0 hosts, which cannot read range-encoded citations. */
  readsRanges?: boolean;
}

/**
 * How to judge a log.
 *
 * @example
 * const options: CheckSessionOptions = { strict: true };
 */
export interface CheckSessionOptions {
  /** Warnings fail the log too. */
  strict?: boolean;
  /** Judge for this host: its list of event types decides, and what its migrations refuse is an error. */
  host?: SessionHost;
}

/**
 * The verdict on one log. After damage that stops the reader, the figures cover what came before it.
 *
 * @example
 * const damaged = reports.filter((report: SessionReport) => !report.ok);
 */
export interface SessionReport {
  path: string;
  /** `null`, like `format`, if the header cannot be read. */
  id: string | null;
  format: number | null;
  ok: boolean;
  events: number;
  turns: number;
  /** The seqs of the messages that the model sees, in order. */
  surface: number[];
  findings: SessionFinding[];
  /** How many further findings of the same rules are left out. */
  omittedFindings: number;
}

function judgeHeader(header: StoredHeader, host: SessionHost | undefined): SessionFinding[] {
  const findings: SessionFinding[] = [];
  const extra = header.version < SINCE.embeddedStreams ? exactLegacyHeader(header) : undefined;
  if (extra !== undefined) {
    const refusal = { severity: 'warning', refusedBy: 'upgrade', format: header.version + 1 } as const;
    findings.push({ rule: 'log/header', ...refusal, line: 1, message: `The header${extra}.`, fix: 'Remove the key.' });
  }
  if (host && header.version > host.format) {
    const message = `The log is in format ${header.version}, and the named host reads up to format ${host.format}.`;
    findings.push({
      rule: 'log/format',
      severity: 'error',
      refusedBy: 'host',
      line: 1,
      message,
      fix: 'Use a newer host.',
    });
  }
  return findings;
}

function rulesFor(header: StoredHeader, host: SessionHost | undefined): SessionRules {
  return new SessionRules(header, host?.format === header.version ? { knownEventTypes: host.eventTypes } : {});
}

function toFinding(thrown: unknown, line: number): SessionFinding {
  if (thrown instanceof LogFault) return thrown.toFinding();
  if (thrown instanceof RangeError) return limitFault(`Line ${line} is nested too deeply to judge.`, line).toFinding();
  throw thrown;
}

/**
 * Answers "will this log still open, here and after the next upgrade?" without a host. It streams the file and never
 * writes. A damaged or unreadable file gives a finding, not an exception.
 *
 * @example
 * const { ok, findings } = await checkSession('session.jsonl.zstd');
 */
export async function checkSession(path: string, { strict, host }: CheckSessionOptions = {}): Promise<SessionReport> {
  const file = new LogFile(path, { readsRanges: host?.readsRanges });
  const list = new FindingList(host?.format);
  let rules: SessionRules | undefined;
  /** An audit names no writer, but the carrier right after it may. */
  let faultyAudit: number | undefined;
  try {
    for await (const rows of file.batches()) {
      rules ??= rulesFor(file.header as StoredHeader, host);
      for (const row of rows) {
        const { event } = row;
        const plugin = faultyAudit === event.seq - 1 && event.surfaceOp !== 'append' ? pluginOf(event) : undefined;
        if (plugin !== undefined) list.attribute(event.seq - 1, plugin);
        const findings = rules.accept(event, row);
        if (findings.length === 0) continue;
        list.add(findings);
        if (event.type === 'compaction/prune') faultyAudit = event.seq;
      }
    }
    list.add(rules?.finish() ?? []);
  } catch (thrown) {
    list.add([toFinding(thrown, file.line)]);
  }
  list.add(file.findings);
  if (file.header) list.add([...judgeHeader(file.header, host), ...checkLocation(path, file.header)]);

  const findings = list.inLogOrder();
  return {
    path,
    id: file.header?.id ?? null,
    format: file.header?.version ?? null,
    ok: !findings.some((finding) => strict === true || finding.severity === 'error'),
    events: rules?.seq ?? 0,
    turns: rules?.turns ?? 0,
    surface: rules?.surface() ?? [],
    findings,
    omittedFindings: list.omitted,
  };
}

/** Small logs mostly wait for the disk, so a few at a time keep the processor busy. */
const LOGS_AT_ONCE = 4;

/**
 * Checks a log, or every session under a folder. One bad file does not stop the rest.
 *
 * @example
 * const reports = await checkSessions(dshHome, { onProgress: ({ done, total }) => bar.update(done / total) });
 */
export async function checkSessions(
  path: string,
  options: CheckSessionOptions & { onProgress?: (progress: { done: number; total: number }) => void } = {},
): Promise<SessionReport[]> {
  const logs = await findSessionLogs(path);
  const reports: SessionReport[] = [];
  const queue = logs.entries();
  let done = 0;
  const work = async (): Promise<void> => {
    for (const [index, log] of queue) {
      reports[index] = await checkSession(log, options);
      options.onProgress?.({ done: ++done, total: logs.length });
    }
  };
  await Promise.all(Array.from({ length: LOGS_AT_ONCE }, work));
  return reports;
}
