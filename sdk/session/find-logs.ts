import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';
import { isCompressed } from './log-file.ts';

const LOG_NAME = /^session(?:\.v([1-9]\d*))?\.jsonl(?:\.zstd)?$/;
const SKIPPED_FOLDERS = new Set(['node_modules', '.git']);

/** The format that a log's file name declares, or `undefined` if the host would not take it for a log. */
export function formatInName(name: string): number | undefined {
  const match = LOG_NAME.exec(name);
  return match ? Number(match[1] ?? 0) : undefined;
}

/** A migration leaves the old file beside the new one. The host takes the newest, and never falls back. */
function newestGeneration(names: string[]): string | undefined {
  const rank = (name: string): number => 2 * (formatInName(name) ?? 0) + Number(isCompressed(name));
  return names.filter((name) => LOG_NAME.test(name)).toSorted((left, right) => rank(right) - rank(left))[0];
}

async function logsUnder(folder: string): Promise<string[]> {
  // A folder that cannot be listed stands in for its logs, so that it is reported and not silently passed.
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined);
  if (!entries) return [folder];
  const own = newestGeneration(entries.map((entry) => entry.name));
  const folders = entries.filter((entry) => entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name));
  const nested = await Promise.all(folders.map((entry) => logsUnder(join(folder, entry.name))));
  return [...(own === undefined ? [] : [join(folder, own)]), ...nested.flat()];
}

/**
 * The log of each session under a folder, in path order: of several generations, the one that the host would open.
 * In a DSH home only `sessions` is searched. A file gives itself.
 *
 * @example
 * const logs = await findSessionLogs(join(homedir(), '.dsh'));
 */
export async function findSessionLogs(path: string): Promise<string[]> {
  const found = await stat(path).catch((thrown: NodeJS.ErrnoException) => {
    const cause = thrown.code === 'ENOENT' ? 'does not exist' : `cannot be read: ${errorMessage(thrown)}`;
    throw new KitError('usage', `${path} ${cause}.`, 'Name a session log, or a folder such as ~/.dsh/sessions.');
  });
  if (!found.isDirectory()) return [path];
  const names = await readdir(path).catch((): string[] => []);
  const isHome = names.includes('sessions') && names.includes('profiles');
  return (await logsUnder(isHome ? join(path, 'sessions') : path)).toSorted();
}
