import { realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { resolveHost } from '../../contract-tests/hosts/resolve-host.ts';
import { createScratch } from '../tooling/scratch.ts';

const here = import.meta.dirname;
const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');

async function compile(file: string, paths: Record<string, string[]> = {}) {
  using scratch = createScratch('client-types');
  const project = {
    extends: join(here, '../../tsconfig.json'),
    compilerOptions: { paths, types: [] },
    include: [],
    files: [join(here, 'test-support/types', file), join(here, 'primitives.d.ts')],
  };
  writeFileSync(join(scratch.path, 'tsconfig.json'), JSON.stringify(project));
  const { all, exitCode } = await execa(process.execPath, [tsc, '-p', scratch.path], { all: true, reject: false });
  return { output: all, exitCode };
}

it('refuses each misuse at compile time', async () => {
  expect(await compile('misuse.tsx')).toEqual({ output: '', exitCode: 0 });
});

it("agrees with 0.1.0-rc.8's declarations", async () => {
  const parts = realpathSync(join((await resolveHost('0.1.0-rc.8')).packageDir, '..'));
  const paths = {
    '@deepseek-ai/cordis': [join(parts, 'cordis/lib/types/index.d.ts')],
    '@deepseek-ai/dsh-client-ui-slots': [join(here, 'test-support/types/slots-package.d.ts')],
    '@deepseek-ai/*/client': [join(parts, '*/lib/types/client/index.d.ts')],
  };
  expect(await compile('agreement.ts', paths)).toEqual({ output: '', exitCode: 0 });
});
