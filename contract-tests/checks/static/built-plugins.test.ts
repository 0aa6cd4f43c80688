import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Options } from 'tsup';
import { describe, expect, test } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { resolvePlugin } from '../../../sdk/tooling/resolve-plugin.ts';
import { createScratch } from '../../../sdk/tooling/scratch.ts';
import { judgeCompatibility } from '../compat/compatibility.ts';
import { analysePlugin } from './analysis/analyse-plugin.ts';
import { clientBundle, type Files, located, pluginWith, verdicts } from './test-support/plugin-in-memory.ts';

/** What a bundler makes of one source file, as files under lib/. */
async function bundle(source: string, options: Options): Promise<Files> {
  using scratch = createScratch('bundle');
  const entry = join(scratch.path, 'main.ts');
  writeFileSync(entry, source);
  symlinkSync(kitPath('node_modules'), join(scratch.path, 'node_modules'), 'junction');
  const outDir = join(scratch.path, 'lib');
  await build({
    entry: { index: entry },
    outDir,
    config: false,
    silent: true,
    outExtension: () => ({ js: '.js' }),
    ...options,
  });
  return Object.fromEntries(
    readdirSync(outDir).map((name) => [`lib/${name}`, readFileSync(join(outDir, name), 'utf8')]),
  );
}

const FAULTY_CLASS = `import { Service } from '@deepseek-ai/cordis';
import * as tools from '@deepseek-ai/dsh-tools';
const register = (context: any) => context.tools.register(tools.defineTool({}));
export default class Demo extends Service {
  static inject = ['llm'];
  constructor(ctx: any) { super(ctx, 'demo'); register(ctx); this.run(); }
  run() { this.ctx.llm.noSuchMethod(); }
}
export const made = tools.createTool();`;

describe.for([
  { format: 'esm', minify: false, target: 'es2022' },
  { format: 'esm', minify: true, target: 'es2020' },
  { format: 'cjs', minify: false, target: 'es2020' },
  { format: 'cjs', minify: true, target: 'es2022' },
] as const)('built as %j', (options) => {
  test('findings point at the source', async () => {
    const files = await bundle(FAULTY_CLASS, {
      ...options,
      sourcemap: options.minify ? true : 'inline',
      external: [/^@deepseek-ai/],
    });
    const plugin = pluginWith(files, {
      exports: './lib/index.js',
      type: options.format === 'esm' ? 'module' : 'commonjs',
    });
    expect(await located(plugin)).toEqual([
      'error api/members-exist main.ts:7',
      'error imports/names-exported main.ts:9',
      'error inject/declared-before-use main.ts:3',
    ]);
  });
});

test('a static inject is read through a field helper that the minifier has inlined', async () => {
  const source = `var t=class{constructor(e){e.tools.get("x");e.llm.listProviders()}};
    {let n="inject",r=["tools"];(n=function(e){return typeof e=="symbol"?e:e+""}(n))in t
    ?Object.defineProperty(t,n,{value:r,enumerable:!0}):t[n]=r}export{t as default};`;
  expect(await located(pluginWith({ 'index.js': source }))).toEqual(['error inject/declared-before-use index.js:1']);
});

test('a CommonJS library bundled into an ES module has no require', async () => {
  const source = "import { lock } from 'proper-lockfile'; export const apply = () => lock;";
  const options: Options = { format: 'esm', minify: true, noExternal: [/./] };
  const banner = { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" };
  const verdictsOf = async (more: Options) =>
    verdicts(pluginWith(await bundle(source, more), { exports: './lib/index.js' }));
  expect(await verdictsOf(options)).toEqual(['error entry/module-format']);
  expect(await verdictsOf({ ...options, banner })).toEqual([]);
});

test('the real React is found in a minified client bundle', async () => {
  const source = "import { useState } from 'react'; export const apply = () => useState;";
  const options: Options = { format: 'cjs', minify: true, env: { NODE_ENV: 'production' } };
  const verdictsOf = async (more: Options) =>
    verdicts(pluginWith({ 'client.js': clientBundle(String((await bundle(source, more))['lib/index.js'])) }));
  expect(await verdictsOf({ ...options, noExternal: ['react'] })).toEqual(['error bundle/shared-react']);
  expect(await verdictsOf({ ...options, external: ['react'] })).toEqual([]);
});

test('a source map that is broken leaves the place in the built file', async () => {
  const files = { 'index.js': "import 'nothing'; export function apply() {}", 'index.js.map': '{"mappings":' };
  expect(await located(pluginWith(files))).toEqual(['error imports/packages-present index.js:1']);
});

describe("plugins built on the kit's SDK", () => {
  /** Builds a copy, because other tests build the original. */
  async function buildCopy(fixture: string, sources: Record<string, string> = {}) {
    using scratch = createScratch('sdk-plugin');
    const dir = join(scratch.path, 'plugin');
    mkdirSync(dir);
    cpSync(kitPath('fixtures/plugins/sdk', fixture), dir, {
      recursive: true,
      filter: (path) => !/[\\/]lib$/.test(path),
    });
    for (const [path, text] of Object.entries(sources)) writeFileSync(join(dir, path), text);
    return await resolvePlugin(dir, scratch.path, { runScripts: false });
  }

  test.for(['host-showcase', 'client-showcase', 'context-editor'])('%s has no problem on any host', async (fixture) => {
    const { problems, hosts } = await judgeCompatibility(analysePlugin(await buildCopy(fixture)));
    expect(problems).toEqual([]);
    expect(hosts.flatMap(({ unknown }) => unknown)).toEqual([]);
  });

  test("the SDK's wrappers hide no fault of the author's", async () => {
    const plugin = await buildCopy('client-showcase', {
      'src/index.ts': `import { definePlugin } from 'dsh-plugin-kit/host';
        export default definePlugin({ name: 'demo', apply(ctx) { ctx.tools.get('bash'); } });`,
      'src/client.tsx': `import { addToSlot, defineClient } from 'dsh-plugin-kit/client';
        export const { name, inject, apply } = defineClient({ name: 'demo', inject: ['tools'], apply(ctx) {
          addToSlot(ctx, 'sidebar.nowhere', { id: 'a' }, () => null);
          ctx.theme.toggle();
        } });`,
    });
    expect(await located(plugin)).toEqual([
      'error bundle/services-exist src/client.tsx:2',
      'error bundle/slots-exist src/client.tsx:3',
      'error inject/declared-before-use src/client.tsx:4',
      'error inject/declared-before-use src/index.ts:2',
    ]);
  });
});
