import { findPackageJSON } from 'node:module';
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RequestHandler } from 'msw';
import { inject } from 'vitest';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import type { StartHostOptions } from '../harness/start-host.ts';

/** The host that a group of tests runs on. Paths are relative to the package that holds the test file. */
export interface SuiteOptions extends StartHostOptions {
  /** The plugin under test, then any that it needs. Default: the package that holds the test file. */
  plugins?: string[];
  /** msw handlers for the HTTP calls that leave the machine. With this set, even empty, no such call gets out. */
  handlers?: RequestHandler[];
}

export type ResolvedOptions = SuiteOptions & { plugins: [string, ...string[]] };

declare module 'vitest' {
  interface ProvidedContext {
    dshKit?: Omit<SuiteOptions, 'handlers'>;
  }
}

export function packageOf(testFile: string): string {
  const manifest = findPackageJSON(pathToFileURL(testFile));
  if (manifest?.endsWith('package.json')) return dirname(manifest);
  throw new KitError('usage', `${testFile} is in no package.`, "Move it into the plugin's folder.");
}

/** Lays a file's options over those of the config, and makes their paths absolute. */
export function resolveOptions(own: SuiteOptions, testFile: string): ResolvedOptions {
  const options = { ...inject('dshKit'), ...own };
  const root = packageOf(testFile);
  // What is not on disk is a registry spec or a version.
  const locate = (spec: string): string =>
    spec.startsWith('.') || existsSync(resolve(root, spec)) ? resolve(root, spec) : spec;
  const [plugin = '.', ...companions] = options.plugins ?? [];
  return {
    ...options,
    plugins: [locate(plugin), ...companions.map(locate)],
    host: options.host && locate(options.host),
    patch: typeof options.patch === 'string' ? resolve(root, options.patch) : options.patch,
  };
}
