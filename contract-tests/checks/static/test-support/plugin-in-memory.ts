import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import type { CheckResult } from '../../check.ts';
import { runStaticChecks, type StaticCheckOptions } from '../run-static-checks.ts';

export const RECORDED = '0.1.0-rc.8';
export const PATCH = '- insert:\n    - id: demo\n      name: demo\n';

export type Files = Record<string, string | Uint8Array | undefined>;

/** A healthy plugin named `demo`, with these files and fields in place of its own. `client.js` adds a client half. */
export function pluginWith(files: Files = {}, fields: Record<string, unknown> = {}): PackedPlugin {
  const hasClient = 'client.js' in files;
  const manifest = JSON.parse(
    JSON.stringify({
      name: 'demo',
      version: '1.0.0',
      type: 'module',
      exports: {
        '.': './index.js',
        './package.json': './package.json',
        ...(hasClient && { './client': './client.js' }),
      },
      dsh: { bundle: { patch: './cordis.patch.yml' }, ...(hasClient && { client: { platform: 'web' } }) },
      ...fields,
    }),
  );
  const all: Files = {
    'package.json': JSON.stringify(manifest, undefined, 2),
    'cordis.patch.yml': PATCH,
    'index.js': 'export function apply() {}',
    ...files,
  };
  const entries = Object.entries(all).flatMap(([path, content]) =>
    content === undefined ? [] : [[path, Buffer.from(content)] as const],
  );
  const name = typeof manifest.name === 'string' ? manifest.name : 'unnamed';
  return { tarball: '', name, version: '1.0.0', manifest, files: new Map(entries) };
}

/** A client bundle as bundlers wrap it. */
export function clientBundle(body: string): string {
  return `window.__ModuleLoader__.load({ id: 'demo', factory: (require) => { var module = { exports: {} }; var exports = module.exports;\n${body}\nreturn module.exports; } });`;
}

export function check(plugin: PackedPlugin, options: Partial<StaticCheckOptions> = {}): Promise<CheckResult[]> {
  return runStaticChecks(plugin, { host: RECORDED, strict: false, ...options });
}

/** Each finding as `<severity> <check id>`. */
export async function verdicts(plugin: PackedPlugin, options?: Partial<StaticCheckOptions>): Promise<string[]> {
  const results = await check(plugin, options);
  return results.flatMap(({ id, findings }) => findings.map(({ severity }) => `${severity} ${id}`));
}

/** Each finding as `<severity> <check id> <file>:<line>`. */
export async function located(plugin: PackedPlugin, options?: Partial<StaticCheckOptions>): Promise<string[]> {
  const results = await check(plugin, options);
  return results.flatMap(({ id, findings }) =>
    findings.map(({ severity, file, line }) => `${severity} ${id} ${file}:${line}`),
  );
}
