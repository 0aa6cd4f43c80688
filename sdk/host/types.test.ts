import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { kitPath } from '../tooling/kit-paths.ts';
import { createScratch } from '../tooling/scratch.ts';
import { hostPartPath } from './test-support/host-parts.ts';

const HOST_PARTS = [
  'cordis',
  'dsh-host-webserver',
  'dsh-tools',
  'dsh-agent',
  'dsh-attachment',
  'dsh-commands',
  'dsh-llm',
  'dsh-session',
  'dsh-session-persistence',
  'dsh-system-prompt',
  'dsh-token-meter',
];

function compile(file) {
  using scratch = createScratch('host-types');
  const declarationsOf = (part) => [join(dirname(hostPartPath(part)), 'types', 'index.d.ts')];
  const config = {
    extends: kitPath('tsconfig.json'),
    compilerOptions: {
      declaration: true,
      typeRoots: [kitPath('node_modules', '@types')],
      paths: Object.fromEntries(HOST_PARTS.map((part) => [`@deepseek-ai/${part}`, declarationsOf(part)])),
    },
    include: [],
    files: [join(import.meta.dirname, 'test-support', 'types', file)],
  };
  writeFileSync(join(scratch.path, 'tsconfig.json'), JSON.stringify(config));
  const tsc = kitPath('node_modules', 'typescript', 'bin', 'tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', scratch.path], { encoding: 'utf8' });
  return { status, stdout };
}

test('misuses do not compile', () => {
  expect(compile('misuses.ts')).toEqual({ status: 0, stdout: '' });
});

test('our structural types agree with the declarations of 0.1.0-rc.8', () => {
  expect(compile('host-agreement.ts')).toEqual({ status: 0, stdout: '' });
});

test('the session helpers agree with them too, and their misuses do not compile', () => {
  expect(compile('session-agreement.ts')).toEqual({ status: 0, stdout: '' });
});
