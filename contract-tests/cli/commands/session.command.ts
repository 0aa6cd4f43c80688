import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import type { Transcript, SessionHost, SessionReport } from '../../../sdk/session/index.ts';
import { type CommandDefinition, examples, printJson } from '../command.ts';
import { printHostProgress } from './hosts.command.ts';

interface CheckOptions {
  strict?: boolean;
  json?: boolean;
  host?: string;
}

interface HostSessionPackage {
  SESSION_FORMAT_VERSION: number;
  KNOWN_SESSION_EVENT_TYPES: ReadonlySet<string>;
}

const PROGRESS_FROM = 20;

async function sessionHostOf(spec: string): Promise<SessionHost> {
  const { resolveHost } = await import('../../hosts/resolve-host.ts');
  const { packageDir } = await resolveHost(spec, { onProgress: printHostProgress });
  const entry = createRequire(join(packageDir, 'package.json')).resolve('@deepseek-ai/dsh-session');
  const known = (await import(pathToFileURL(entry).href)) as HostSessionPackage;
  const format = known.SESSION_FORMAT_VERSION;
  const readsRanges = format > 0 || 'decodeSeqRanges' in known;
  return { format, eventTypes: known.KNOWN_SESSION_EVENT_TYPES, readsRanges };
}

/** A counter on a terminal, and a line for each tenth in a log. */
function printProgress({ done, total }: { done: number; total: number }): void {
  if (total < PROGRESS_FROM) return;
  const text = `Checked ${done} of ${total} sessions`;
  if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${done < total ? text : ''}`);
  else if (done === total || done % Math.ceil(total / 10) === 0) process.stderr.write(`${text}\n`);
}

async function checkAll(path: string, { strict, host }: CheckOptions): Promise<SessionReport[]> {
  const { checkSessions } = await import('../../../sdk/session/check-session.ts');
  const named = host === undefined ? undefined : await sessionHostOf(host);
  const reports = await checkSessions(path, { strict, host: named, onProgress: printProgress });
  if (reports.length === 0) {
    const fix = 'Name a folder with session*.jsonl or .jsonl.zstd files under it, such as ~/.dsh/sessions.';
    throw new KitError('usage', `${path} holds no session logs. A host with the SQLite store keeps none.`, fix);
  }
  process.exitCode = reports.every((report) => report.ok) ? 0 : 1;
  return reports;
}

async function check(path: string, options: CheckOptions): Promise<void> {
  const sessions = await checkAll(path, options);
  if (options.json) return printJson({ ok: sessions.every((report) => report.ok), sessions });
  const { renderSessionReports } = await import('../../report/session-findings.ts');
  const { default: colors } = await import('picocolors');
  process.stdout.write(renderSessionReports(sessions, colors));
}

async function transcriptOf(report: SessionReport): Promise<Transcript | undefined> {
  const { readTranscript } = await import('../../../sdk/session/transcript.ts');
  const isReadable = report.format !== null && !report.findings.some((finding) => finding.rule === 'log/limit');
  return isReadable ? readTranscript(report.path) : undefined;
}

async function show(path: string, { json }: { json?: boolean }): Promise<void> {
  const reports = await checkAll(path, {});
  if (json) {
    const sessions = [];
    for (const report of reports) sessions.push({ ...report, ...(await transcriptOf(report)) });
    return printJson({ ok: reports.every((report) => report.ok), sessions });
  }
  const { renderTranscript } = await import('../../report/session-transcript.ts');
  const { renderSessionReports } = await import('../../report/session-findings.ts');
  const { default: colors } = await import('picocolors');
  for (const report of reports) {
    const transcript = await transcriptOf(report);
    if (transcript) process.stdout.write(`${renderTranscript(transcript, colors)}\n`);
  }
  const damaged = reports.filter(
    (report) => !report.ok || report.findings.some(({ rule }) => rule === 'log/torn-tail'),
  );
  if (damaged.length > 0) process.stderr.write(renderSessionReports(damaged, colors));
}

const command: CommandDefinition = {
  order: 90,
  register(program) {
    const target = ['<path>', 'a log, or a folder of sessions such as a DSH home'] as const;
    const session = program
      .command('session')
      .description('Check or print session logs, without a host and without writing')
      .addHelpText('after', examples('session check ~/.dsh', 'session show session.jsonl.zstd'));
    session
      .command('check')
      .description('Say whether each session still opens, now and after the next upgrade')
      .argument(...target)
      .option('--strict', 'fail on warnings, such as what a later migration will refuse')
      .option('--host <host>', 'judge for this version or runtime folder, by its own list of event types')
      .option('--json', 'print one JSON document')
      .addHelpText('after', examples('session check ~/.dsh --strict', 'session check session.jsonl --host 0.1.0-rc.8'))
      .action(check);
    session
      .command('show')
      .description('Print each conversation as the model sees it')
      .argument(...target)
      .option('--json', 'print one JSON document')
      .addHelpText('after', examples('session show session.jsonl.zstd'))
      .action(show);
  },
};

export default command;
