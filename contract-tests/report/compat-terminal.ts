import type { Compatibility, HostVerdict, Problem } from '../checks/compat/compatibility.ts';
import { printable } from './printable.ts';

export const STATUS_TEXT: Record<HostVerdict['status'], string> = {
  passes: 'passes',
  unknown: 'unknown: no known break',
  refused: 'refused by its version range',
  breaks: 'breaks',
};

export function terminalText(lines: readonly string[]): string {
  return printable(lines.map((line) => `${line.trimEnd()}\n`).join(''));
}

function table(rows: readonly string[][]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`);
}

export function problemLines({ severity, id, file, line, message, fix, evidence }: Problem, label: string): string[] {
  const place = [file, line].filter((part) => part !== undefined).join(':');
  const details = [message, `Fix: ${fix}`, ...(evidence?.split('\n') ?? [])];
  return [`${label}${severity} ${place} (${id})`, ...details.map((detail) => ' '.repeat(label.length) + detail)];
}

function rangeLines({ range }: Compatibility): string[] {
  if (range === null) return ['No range can be suggested: on every version, something breaks or is unknown.'];
  return [
    'No break is known in this range. Declare it in package.json, as a peer for hosts before 0.2.1-alpha.4:',
    `  "engines": { "dsh": "${range}" },`,
    `  "peerDependencies": { "@deepseek-ai/dsh": "${range}" },`,
    '  "peerDependenciesMeta": { "@deepseek-ai/dsh": { "optional": true } }',
  ];
}

function pluginLines(plugin: Compatibility): string[] {
  const { hosts, problems } = plugin;
  const rows = hosts.map(({ version, evidence, declared, status }) => {
    const numbers = problems.flatMap((problem, index) => (problem.hosts.includes(version) ? `[${index + 1}]` : []));
    return [version, evidence, declared ? 'yes' : 'no', [STATUS_TEXT[status], ...numbers].join(' ')];
  });
  const unknown = hosts.findLast((host) => host.unknown.length > 0)?.unknown ?? [];
  return [
    `${plugin.name} ${plugin.version}`,
    '',
    ...table([['DSH', 'Evidence', 'Declared', 'Result'], ...rows]),
    '',
    ...problems.flatMap((problem, index) => [...problemLines(problem, `  [${index + 1}] `), '']),
    ...unknown.flatMap((sentence) => [`  ${sentence}`, '']),
    ...rangeLines(plugin),
    '',
  ];
}

export function renderCompatibility(plugins: readonly Compatibility[]): string {
  const note = 'Versions marked "from source" were read, not run, and the list of their changes is not complete.';
  return terminalText([...plugins.flatMap(pluginLines), note]);
}
