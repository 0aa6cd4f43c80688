import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KitError } from '../contracts/kit-error.ts';
import { CLIENT_SOURCES, GENERATED_MARK, HOST_SOURCE } from './build-layout.ts';
import type { BundleRequest } from './bundle.ts';
import { type Manifest, objectField, stringField } from './manifest.ts';

const HOST_PACKAGES = '@deepseek-ai/*';
const INSTALL_FIX = 'Correct the import, or add the package to package.json and install it.';

// Bundled CommonJS libraries call require() for Node's own modules.
const REQUIRE_BANNER =
  "import { createRequire as __dshKitCreateRequire } from 'node:module'; " +
  'const require = __dshKitCreateRequire(import.meta.url);';

function extraEntries(dir: string, manifest: Manifest): Record<string, string> {
  const settings = objectField(manifest, 'dshKit');
  const refuse = (problem: string): KitError =>
    new KitError(
      'plugin',
      `dshKit.entries in package.json ${problem}.`,
      'Map each output name to its source: { "worker": "src/worker.ts" } builds lib/worker.js.',
    );
  const declared = objectField(settings, 'entries');
  if (settings.entries !== undefined && settings.entries !== declared) throw refuse('is not an object');
  const entries: Record<string, string> = {};
  for (const [name, source] of Object.entries(declared)) {
    if (!/^\w[\w.-]*(\/\w[\w.-]*)*$/.test(name) || name === 'index' || name === 'client') {
      throw refuse(`cannot have an output named ${JSON.stringify(name)}`);
    }
    if (typeof source !== 'string' || !existsSync(join(dir, source))) {
      throw refuse(`names ${JSON.stringify(source)}, which is not a file of the plugin`);
    }
    entries[name] = source;
  }
  return entries;
}

function hostRequest(dir: string, manifest: Manifest): BundleRequest {
  if (!existsSync(join(dir, HOST_SOURCE))) {
    const fix = `Put the host half in ${HOST_SOURCE}. A plugin with its own build, or none, needs only "dsh-kit pack".`;
    throw new KitError('usage', `${dir} has no ${HOST_SOURCE}.`, fix);
  }
  const installed = ['dependencies', 'optionalDependencies', 'peerDependencies']
    .flatMap((field) => Object.keys(objectField(manifest, field)))
    .filter((name) => name !== 'dsh-plugin-kit');
  return {
    dir,
    half: 'host',
    entries: { index: HOST_SOURCE, ...extraEntries(dir, manifest) },
    external: [HOST_PACKAGES, ...installed],
    banner: `${GENERATED_MARK}\n${REQUIRE_BANNER}`,
    unresolvedFix: INSTALL_FIX,
  };
}

function clientRequest(dir: string, manifest: Manifest, source: string): BundleRequest {
  const name = stringField(manifest, 'name');
  if (!name) {
    throw new KitError('plugin', 'package.json has no "name".', 'Add one: the host loads the client half by it.');
  }
  const { external } = objectField(objectField(manifest, 'dsh'), 'client');
  const declared = Array.isArray(external) ? external.filter((entry) => typeof entry === 'string') : [];
  const opening = `window.__ModuleLoader__.load({ id: ${JSON.stringify(name)}, factory: (require) => {`;
  return {
    dir,
    half: 'client',
    entries: { client: source },
    external: ['react', 'react-dom', HOST_PACKAGES, ...declared],
    banner: `${GENERATED_MARK}\n${opening} "use strict"; var module = { exports: {} }, exports = module.exports;`,
    footer: 'return module.exports; } });',
    unresolvedFix: `${INSTALL_FIX} The client half runs in a browser, so it cannot import Node's modules.`,
  };
}

/** What to bundle for a plugin: the host half with its extra entries, and the client half if it has one. */
export function buildRequests(dir: string, manifest: Manifest): BundleRequest[] {
  const clientSources = CLIENT_SOURCES.filter((source) => existsSync(join(dir, source)));
  if (clientSources.length > 1) {
    const message = `The client half has more than one entry: ${clientSources.join(' and ')}.`;
    throw new KitError('plugin', message, 'Keep one, and rename the other.');
  }
  return [hostRequest(dir, manifest), ...clientSources.map((source) => clientRequest(dir, manifest, source))];
}
