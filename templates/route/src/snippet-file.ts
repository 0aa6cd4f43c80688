import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { OperationError } from 'dsh-plugin-kit/host';

const FORMAT = 1;

// Not in the plugin's own folder, which an upgrade replaces.
const home = process.env.DSH_HOME || join(homedir(), '.dsh');
const path = join(home, 'plugin-data', '__ID__', 'snippets.json');

function parse(bytes: Uint8Array): { format?: unknown; snippets?: unknown } | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) as object;
  } catch {
    return undefined;
  }
}

export function readSnippets(): string[] {
  if (!existsSync(path)) return [];
  const stored = parse(readFileSync(path));
  if (stored?.format === FORMAT && Array.isArray(stored.snippets)) return stored.snippets.map(String);
  // Carrying on with an empty list would overwrite the user's file.
  const message = `${path} is damaged, or was written by a newer version. Repair it or move it away.`;
  throw new OperationError('unreadable', message, { status: 409 });
}

export function writeSnippets(snippets: string[]): string[] {
  mkdirSync(dirname(path), { recursive: true });
  // A crash leaves the old file or the new one, never half of one.
  writeFileSync(`${path}.tmp`, JSON.stringify({ format: FORMAT, snippets }, null, 2));
  renameSync(`${path}.tmp`, path);
  return snippets;
}
