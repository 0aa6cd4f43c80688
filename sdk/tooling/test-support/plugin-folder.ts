import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createScratch } from '../scratch.ts';

export type Files = Record<string, string | Uint8Array | object>;

export function writeFiles(dir: string, files: Files) {
  for (const [path, contents] of Object.entries(files)) {
    const raw = typeof contents === 'string' || contents instanceof Uint8Array;
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), raw ? contents : JSON.stringify(contents, undefined, 2));
  }
}

/** A folder that lasts for one test. Its path has a space and Chinese in it. Objects are written as JSON. */
export function folderWith(files: Files = {}) {
  const scratch = createScratch('tooling');
  onTestFinished(() => scratch[Symbol.dispose]());
  const dir = join(scratch.path, '我的 plugins');
  mkdirSync(dir);
  writeFiles(dir, files);
  return dir;
}

export const manifest = { name: '@acme/notes', version: '1.2.3', type: 'module', main: 'lib/index.js' };

/** A plugin that needs no build. */
export function plainPlugin(fields: object = {}, files: Files = {}) {
  return folderWith({ 'package.json': { ...manifest, ...fields }, 'lib/index.js': 'export const a = 1;', ...files });
}

export const text = (bytes: Uint8Array | undefined) => Buffer.from(bytes ?? []).toString();
