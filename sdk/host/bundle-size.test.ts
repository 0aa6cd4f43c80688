import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildPlugin } from '../tooling/build.ts';
import { kitPath } from '../tooling/kit-paths.ts';
import { createScratch } from '../tooling/scratch.ts';

async function buildNotes(hostSource) {
  using scratch = createScratch('bundle-size');
  cpSync(kitPath('fixtures', 'plugins', 'sdk', 'route-notes'), scratch.path, { recursive: true });
  if (hostSource) writeFileSync(join(scratch.path, 'src', 'index.ts'), hostSource);
  await buildPlugin(scratch.path);
  const [host, client] = ['index.js', 'client.js'].map((file) => readFileSync(join(scratch.path, 'lib', file)));
  return { host, client };
}

test('a route plugin keeps to its budgets and imports nothing but Node', async () => {
  const { host, client } = await buildNotes();
  expect(host.length).toBeLessThan(150_000);
  expect(client.length).toBeLessThan(30_000);
  const imported = [...String(host).matchAll(/\bimport\s*[{*][^"']*["']([^"']+)/g)].map(([, name]) => name);
  expect(imported).toContain('node:net');
  expect(imported.filter((name) => !name.startsWith('node:'))).toEqual([]);
});

test('so does one that also has a config, a log and background work', async () => {
  const helpers = 'configSchema, createDiagnostics, definePlugin, runInBackground, serveOperations';
  const { host } = await buildNotes(`export { ${helpers} } from 'dsh-plugin-kit/host'; export * from './api.ts';`);
  expect(String(host)).toContain('breadcrumbs.jsonl');
  expect(host.length).toBeLessThan(150_000);
});

test('a plugin that validates nothing does not pay for TypeBox', async () => {
  const { host } = await buildNotes(
    "export { createDiagnostics, definePlugin, runInBackground } from 'dsh-plugin-kit/host';",
  );
  expect(host.length).toBeLessThan(15_000);
});
