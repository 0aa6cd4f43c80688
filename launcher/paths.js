import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

export function projectPath(...segments) {
  return join(root, ...segments);
}

/** A path in the ignored folder for what the launcher fetches and remembers. */
export function toolchainPath(...segments) {
  return projectPath('.toolchain', ...segments);
}

export const dshKit = [process.execPath, projectPath('bin/dsh-kit.js')];
