import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { resolveHost } from '../../hosts/resolve-host.ts';
import { isHostPackage } from './imports/judge-package.ts';
import { HostPackages } from '../../surface/record/host-packages.ts';
import { allStaticChecks } from './all-static-checks.ts';
import { analysePlugin } from './analysis/analyse-plugin.ts';
import { judgePlugin } from './run-static-checks.ts';
import { RECORDED } from './test-support/plugin-in-memory.ts';

const codeChecks = allStaticChecks.filter(({ id }) => /^(imports|inject|bundle|entry|api)\//.test(id));

test("the host's own packages, which are real plugins, get no error", async () => {
  const runtime = await resolveHost(RECORDED);
  const parts = [...new HostPackages(runtime.packageDir).all].filter(([name]) => isHostPackage(name));
  const errors = [];
  const seen = { plugins: 0, clients: 0, uses: 0 };
  for (const [name, { dir, manifest }] of parts) {
    const paths = globSync(['package.json', '*.yml', 'lib/**/*.{js,cjs,mjs,json}'], { cwd: dir });
    const files = new Map(paths.map((path) => [path, readFileSync(join(dir, path))]));
    const analysis = analysePlugin({ tarball: '', name, version: RECORDED, manifest, files });
    seen.plugins += analysis.hostHalf.entries.filter(({ plugin }) => plugin.body).length;
    seen.clients += analysis.clientHalf?.plugin?.body ? 1 : 0;
    seen.uses += analysis.hostHalf.uses.length + (analysis.clientHalf?.uses.length ?? 0);
    for (const { id, findings } of await judgePlugin(analysis, codeChecks, { host: RECORDED, strict: false })) {
      for (const { severity, file, line, message } of findings) {
        if (severity === 'error') errors.push(`${name}/${file}:${line} ${id}: ${message}`);
      }
    }
  }
  expect(errors).toEqual([]);
  // The silence means something only if their code was really followed.
  expect(seen.plugins).toBeGreaterThan(150);
  expect(seen.clients).toBeGreaterThan(38);
  expect(seen.uses).toBeGreaterThan(2000);
});
