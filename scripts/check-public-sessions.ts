// Checks the reader and the rules against logs from DSH's own test suite, which are not part of this repository.
// Usage: node scripts/check-public-sessions.ts <folder>
// The folder's expected.json, and the tables in its README.md, state each log's events, turns and surface.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, itemsOf, type JsonRecord } from '../sdk/contracts/json.ts';
import { checkSession, findSessionLogs, readTranscript, readSession } from '../sdk/session/index.ts';

interface Figures {
  format: number;
  events: number;
  turns: number;
  surface: number[];
}

function statedFigures(folder: string): Record<string, Figures | undefined> {
  const stated = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) as Record<string, Figures>;
  for (const line of readFileSync(join(folder, 'README.md'), 'utf8').split('\n')) {
    const [, file = '', , , format, , events, turns, surface = ''] = line.split('|').map((cell) => cell.trim());
    const path = /^`(format-[1-9]\/.*)`$/.exec(file)?.[1];
    if (path === undefined) continue;
    const seqs = surface.split(',').map(Number);
    stated[path] = { format: Number(format), events: Number(events), turns: Number(turns), surface: seqs };
  }
  return stated;
}

function restoreRequestHeader(header: JsonRecord): void {
  if (header.tools === '{{tools}}') delete header.tools;
  if (Array.isArray(header.tools)) {
    header.tools = header.tools.map((tool: unknown) =>
      typeof tool === 'string' ? { name: tool, description: '', parameters: {} } : tool,
    );
  }
  if (isDeepStrictEqual(header.messagePrefix, ['{{messagePrefix}}'])) delete header.messagePrefix;
}

/** A snapshot lacks what changes from run to run. Id and prompt placeholders are valid strings as they stand. */
function restore(snapshot: string): string {
  const lines = snapshot.replaceAll('{{cwd}}', '/dsh-snapshot-cwd').trimEnd().split('\n');
  const [header, ...rows] = lines.map((line) => JSON.parse(line) as JsonRecord);
  let seq = 0;
  const numbered = rows.map((row) => {
    const data = fieldsOf(row.data);
    if (row.type === 'request/header') restoreRequestHeader(fieldsOf(data.header));
    const members = String(row.type).endsWith('-chunks') ? itemsOf(data.texts ?? data.args).length : undefined;
    const position = members === undefined ? { seq, time: 0 } : { seq0: seq, time0: 0 };
    seq += members ?? 1;
    return { ...position, ...row };
  });
  return [{ delegationDepth: 0, ...header }, ...numbered].map((row) => `${JSON.stringify(row)}\n`).join('');
}

async function problemsOf(
  log: string,
  stated: Figures | undefined,
): Promise<{ problems: string[]; warnings: string[] }> {
  const report = await checkSession(log);
  const described = (severity: string): string[] =>
    report.findings
      .filter((finding) => finding.severity === severity)
      .map((finding) => `${finding.rule}: ${finding.message}`);
  const problems = described('error');
  if (problems.length > 0) return { problems, warnings: [] };

  let streamed = 0;
  for await (const event of readSession(log)) streamed = event.seq + 1;
  const shown = (await readTranscript(log)).entries.flatMap((entry) => entry.seq ?? []);
  const comparisons = [
    ...(['format', 'events', 'turns', 'surface'] as const).map((key) => [key, report[key], stated?.[key]] as const),
    ['streamed events', streamed, stated?.events],
    ['shown messages', shown, stated?.surface],
  ] as const;
  for (const [name, found, expected] of comparisons) {
    if (!isDeepStrictEqual(found, expected)) problems.push(`${name}: ${String(found)}, stated ${String(expected)}`);
  }
  return { problems, warnings: described('warning') };
}

const folder = process.argv[2];
if (folder === undefined) {
  console.error('Usage: node scripts/check-public-sessions.ts <folder>');
  process.exit(2);
}

const stated = statedFigures(folder);
const logs = await findSessionLogs(folder);
const scratch = mkdtempSync(join(tmpdir(), 'dsh-kit-sessions-'));
let failed = 0;
try {
  for (const log of logs) {
    const name = relative(folder, log).replaceAll('\\', '/');
    const restored = log.endsWith('.zstd') ? log : join(scratch, basename(log));
    if (restored !== log) writeFileSync(restored, restore(readFileSync(log, 'utf8')));
    const { problems, warnings } = await problemsOf(restored, stated[name]);
    if (problems.length > 0) failed += 1;
    console.log(`${problems.length > 0 ? 'FAIL' : 'ok  '} ${name}`);
    for (const line of [...problems, ...warnings.map((warning) => `warning ${warning}`)]) console.log(`       ${line}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
const total = Object.keys(stated).length;
console.log(`${logs.length - failed} of ${total} logs give their stated figures with no error.`);
process.exitCode = failed === 0 && logs.length === total ? 0 : 1;
