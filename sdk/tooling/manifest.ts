import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';

export type Manifest = Record<string, unknown>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A field that should hold an object. Any other shape reads as empty, and is left for the checks to report. */
export function objectField(parent: Manifest, key: string): Record<string, unknown> {
  const value = parent[key];
  return isObject(value) ? value : {};
}

export function stringField(parent: Manifest, key: string): string | undefined {
  const value = parent[key];
  return typeof value === 'string' ? value : undefined;
}

/** Parses a package.json, with or without a byte-order mark. `label` names it in errors. */
export function parseManifest(bytes: Uint8Array, label: string): Manifest {
  const fix = 'Save it as one JSON object in UTF-8, with no comments or trailing commas.';
  let parsed: unknown;
  try {
    parsed = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    const reason = errorMessage(cause).replaceAll(/\p{Cc}+/gu, ' ');
    throw new KitError('plugin', `${label} is not valid UTF-8 JSON: ${reason}`, fix, { cause });
  }
  if (!isObject(parsed)) throw new KitError('plugin', `${label} does not hold a JSON object.`, fix);
  return parsed;
}

export function readManifest(dir: string): Manifest {
  const fix = 'Name the folder that holds the plugin\'s package.json, or start one with "dsh-kit create".';
  const stats = statSync(dir, { throwIfNoEntry: false });
  if (!stats) throw new KitError('usage', `${dir} does not exist.`, fix);
  if (!stats.isDirectory()) throw new KitError('usage', `${dir} is not a folder.`, fix);
  const path = join(dir, 'package.json');
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new KitError('usage', `${dir} has no package.json.`, fix);
  }
  return parseManifest(readFileSync(path), path);
}

export function formatManifest(manifest: Manifest): string {
  return `${JSON.stringify(manifest, undefined, 2)}\n`;
}

/** The manifest without what only its developers need. */
export function shippedManifest({ scripts: _scripts, devDependencies: _dev, ...shipped }: Manifest): Uint8Array {
  return Buffer.from(formatManifest(shipped));
}
