// A half-switched or broken release cannot boot, and so cannot load the plugin that would recover it. While the
// checkout may be in such a state, the script that starts DSH is set aside, and a stand-in runs the recovery.
import { linkSync, readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { exists, move, writeDurably } from '../state/durable.ts';

export const HELD_SUFFIX = '.held-by-update';

const HEADER =
  '#!/usr/bin/env node\n// DSH is being updated. This stand-in finishes the update if it was interrupted.\n';

export function guardEntry(entry: string, recoverProgram: string): void {
  if (!exists(entry) || readFileSync(entry, 'utf8').startsWith(HEADER)) return;
  rmSync(entry + HELD_SUFFIX, { force: true });
  linkSync(entry, entry + HELD_SUFFIX);
  // A dynamic import reads the same in TypeScript, CommonJS and ES modules.
  writeDurably(entry, `${HEADER}import(${JSON.stringify(pathToFileURL(recoverProgram).href)});\n`, 0o755);
}

/** Puts the very same file back, in one step. */
export function releaseEntry(entry: string): void {
  if (!exists(entry + HELD_SUFFIX)) return;
  // What is left of a stand-in that could not be written.
  rmSync(`${entry}.tmp`, { force: true });
  move(entry + HELD_SUFFIX, entry);
  // Renaming one hard link over another of the same file does nothing.
  rmSync(entry + HELD_SUFFIX, { force: true });
}
