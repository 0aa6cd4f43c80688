// A small product laid out like DSH's repository: a pnpm workspace whose built start script launches the real host.
import { pathToFileURL } from 'node:url';
import type { Files } from './repository.ts';

export const CORE = 'packages/core/src/index.js';
export const PREPARE = 'apps/cli/src/prepare.js';
export const GREETER = 'plugins/greeter/src/index.js';
export const ENTRY = 'apps/cli/lib/bin.js';

export function core(version: number, { greeting = 'Hello', name = 'greet' } = {}): string {
  return `export const version = ${version};

/** Greets someone by name. */
export function ${name}(who) {
  return '${greeting}, ' + who;
}
`;
}

/** Code that a release runs before the web host boots. `home` is DSH Home. */
export function prepare(body: string): string {
  return `import fs from 'node:fs';
const home = process.env.DSH_HOME;
if (process.argv.includes('web')) {
${body}
}
`;
}

/** As a migration gone wrong: rewrites every conversation, adds a file, and never boots. */
export const DAMAGE_DATA_AND_CRASH = prepare(`
  for (const entry of fs.readdirSync(home + '/sessions', { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) fs.writeFileSync(entry.parentPath + '/' + entry.name, 'migrated');
  }
  fs.writeFileSync(home + '/written-by-new-release', 'new');
  throw new Error('this release cannot boot');`);

/** Stands in for pnpm where its start-up time would only slow a test down. */
const INSTALL = `import fs from 'node:fs';
fs.mkdirSync('node_modules/@product', { recursive: true });
fs.rmSync('node_modules/@product/core', { force: true });
fs.symlinkSync('../../packages/core', 'node_modules/@product/core');
fs.writeFileSync('node_modules/install-id', crypto.randomUUID());
`;

/** No two builds are alike, and each holds the path it was made at. Importing a plugin is its type check. */
export const BUILD = `import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
for (const folder of fs.globSync('{apps,packages,plugins}/*')) {
  fs.cpSync(folder + '/src', folder + '/lib', { recursive: true });
}
fs.writeFileSync('apps/cli/lib/build.json', JSON.stringify({ id: crypto.randomUUID(), builtAt: process.cwd() }));
for (const plugin of fs.globSync('plugins/*')) {
  await import(pathToFileURL(plugin + '/lib/index.js')).catch((error) => {
    console.error(plugin + '/src/index.js(1,1): error: ' + error.message);
    process.exit(1);
  });
}
`;

/** A detached host would outlive a test run that is interrupted. */
const EXIT_WITH_TESTS = `setInterval(() => { try { process.kill(${process.pid}, 0); } catch { process.exit(1); } }, 2000).unref();`;

const LOCKFILE = `lockfileVersion: '9.0'

settings:
  autoInstallPeers: true
  excludeLinksFromLockfile: false

importers:

  .:
    dependencies:
      '@product/core':
        specifier: workspace:*
        version: link:packages/core

  packages/core: {}
`;

export function upstreamFiles(hostCli: string): Files {
  return {
    '.gitignore': 'node_modules/\nlib/\n.env\n',
    'README.md': '# Product\n',
    'package.json': JSON.stringify({
      name: 'product',
      private: true,
      type: 'module',
      scripts: { build: 'node scripts/build.js' },
      dependencies: { '@product/core': 'workspace:*' },
    }),
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'pnpm-lock.yaml': LOCKFILE,
    'scripts/install.js': INSTALL,
    'scripts/build.js': BUILD,
    'apps/cli/src/bin.js': `import './prepare.js';\n${EXIT_WITH_TESTS}\nawait import(${JSON.stringify(pathToFileURL(hostCli).href)});\n`,
    [PREPARE]: prepare(''),
    'packages/core/package.json': JSON.stringify({
      name: '@product/core',
      version: '1.0.0',
      type: 'module',
      main: 'lib/index.js',
    }),
    [CORE]: core(1),
  };
}

/** The local plugin. It reports what is running, as loaded at boot. */
export function greeter(imported = 'greet'): string {
  return `import { ${imported}, version } from '@product/core';
import fs from 'node:fs';

const build = JSON.parse(fs.readFileSync(new URL('../../../apps/cli/lib/build.json', import.meta.url)));
const builtAtWorks = fs.existsSync(build.builtAt + '/apps/cli/lib/build.json');

export const inject = ['webServer'];
export function apply(ctx) {
  const { pid, env } = process;
  const running = { version, greeting: ${imported}('user'), build: build.id, builtAtWorks, pid, env, cwd: process.cwd() };
  const handler = (request, response) => response.end(JSON.stringify(running));
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/product', handler }));
}
`;
}
