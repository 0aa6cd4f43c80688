// Which files the agent gets. Git and the import statements decide, never the model.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { changedPaths, git, gitPaths } from '../git/git.ts';
import { exists } from '../state/durable.ts';
import { ImportMap } from './imports.ts';

const DOCUMENTATION = /\.mdx?$|(^|\/)docs?\//;
const TEST = /\.(test|spec|e2e)\.[^/]+$|(^|\/)(tests?|__tests__)\//;

function isProductCode(file: string): boolean {
  return !DOCUMENTATION.test(file) && !TEST.test(file);
}

function sorted(files: string[]): string[] {
  return [...new Set(files)].sort();
}

/** Regular files only: through a link, the agent could reach outside the worktree. */
async function regularFiles(worktree: string): Promise<Set<string>> {
  const rows = await gitPaths(worktree, 'ls-files', '--stage');
  return new Set(rows.filter((row) => row.startsWith('100')).map((row) => row.slice(row.indexOf('\t') + 1)));
}

function withCompileDependencies(files: string[], imports: ImportMap): string[] {
  const dependencies = files.flatMap((file) => [...imports.importsOf(file), ...imports.manifestsOf(file)]);
  return sorted([...files, ...dependencies.filter(isProductCode)]);
}

export interface Overlap {
  /** Files that both sides changed, and both ends of each import from a local change to an upstream one. */
  scope: string[];
  base: string;
  /** Those of them that upstream changed. */
  changedUpstream: string[];
}

export async function overlapScope(worktree: string, local: string, official: string): Promise<Overlap> {
  const base = await git(worktree, 'merge-base', local, official);
  const files = await regularFiles(worktree);
  const changedSince = async (commit: string): Promise<string[]> =>
    (await changedPaths(worktree, base, commit)).filter(isProductCode);
  const [ours, theirs] = [await changedSince(local), new Set(await changedSince(official))];
  const deleted = [...theirs].filter((file) => !exists(join(worktree, file)));
  const imports = new ImportMap(worktree, new Set([...files, ...deleted]));

  const overlapping = ours
    .filter((file) => files.has(file))
    .flatMap((file) => {
      const contracts = imports.importsOf(file).filter((imported) => theirs.has(imported));
      return theirs.has(file) || contracts.length > 0 ? [file, ...contracts] : [];
    });
  const all = sorted(overlapping);
  return {
    base,
    scope: all.filter((file) => files.has(file)),
    changedUpstream: all.filter((file) => theirs.has(file)),
  };
}

export async function conflictScope(worktree: string, conflicts: string[]): Promise<string[]> {
  const files = await regularFiles(worktree);
  return withCompileDependencies(
    conflicts.filter((file) => files.has(file)),
    new ImportMap(worktree, files),
  );
}

/** Whether `text` holds the path whole, and not as the tail of a longer one. */
function mentions(text: string, path: string): boolean {
  const leadIns = text.split(path).slice(0, -1);
  return leadIns.some((leadIn) => !/[\w/.@-]$/.test(leadIn));
}

/** In a workspace, pnpm starts each line with a package's folder, and the compiler's paths are relative to that. */
function mentionsFromPackage(lines: string[], file: string): boolean {
  const [, folder, source] = /^(.+)\/(src\/.+)$/.exec(file) ?? [];
  return source !== undefined && lines.some((line) => line.startsWith(`${folder} `) && mentions(line, source));
}

/** The files that a failed build names, with their direct compile dependencies. */
export async function repairScope(worktree: string, buildOutput: string): Promise<string[]> {
  const files = await regularFiles(worktree);
  const roots = [`${pathToFileURL(worktree).href}/`, `${worktree.replaceAll('\\', '/')}/`];
  const plain = stripVTControlCharacters(buildOutput).replaceAll('\\', '/');
  const output = roots.reduce((text, root) => text.replaceAll(root, ' '), plain);
  const lines = output.split('\n');
  const named = [...files].filter((file) => mentions(output, file) || mentionsFromPackage(lines, file));
  return withCompileDependencies(named.filter(isProductCode), new ImportMap(worktree, files));
}
