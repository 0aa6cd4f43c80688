import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { SessionFinding } from '../contracts/rules/finding.ts';
import { formatInName } from './find-logs.ts';
import type { StoredHeader } from './header.ts';
import { isCompressed } from './log-file.ts';

const MAX_SLUG_LENGTH = 251;

function escapeName(text: string): string {
  return text.replace(/[^\w.-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);
}

/** The two folders, under a sessions root, in which the host looks for a session. */
export function sessionFolders({ id, cwd }: Pick<StoredHeader, 'id' | 'cwd'>): [project: string, session: string] {
  const session = /^\.\.?$/.test(id) ? id.replaceAll('.', '~002E') : escapeName(id);
  if (cwd === undefined) return ['_no-cwd', session];
  const slug = escapeName(cwd.replace(/[/\\:]+/g, '-')).replace(/^-+/, '') || 'root';
  return [`--${slug.slice(0, MAX_SLUG_LENGTH)}--`, session];
}

function locationProblem(path: string, header: StoredHeader): string | undefined {
  const folder = dirname(resolve(path));
  const project = basename(dirname(folder));
  const declared = formatInName(basename(path));
  // A copy that is not laid out as a host would is judged by its content alone.
  if (declared === undefined || !/^(--.*--|_no-cwd)$/.test(project)) return undefined;

  if (declared !== header.version) return `Its name says format ${declared}, but its header ${header.version}`;
  if (existsSync(isCompressed(path) ? path.replace(/\.zstd$/, '') : `${path}.zstd`)) {
    return 'Its folder holds both a plain and a compressed log';
  }
  const expected = sessionFolders(header).join('/');
  return `${project}/${basename(folder)}` === expected ? undefined : `Its header belongs in the folder ${expected}`;
}

/** A warning and no error, because the folder may be a copy that no host reads. */
export function checkLocation(path: string, header: StoredHeader): SessionFinding[] {
  const problem = locationProblem(path, header);
  if (problem === undefined) return [];
  const message = `${problem}. A host that uses this folder refuses the log where it is.`;
  return [
    { rule: 'log/location', severity: 'warning', message, fix: 'Move or rename the log, or remove the stray copy.' },
  ];
}
