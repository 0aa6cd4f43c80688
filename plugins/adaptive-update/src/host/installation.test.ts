import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { writeFiles } from '../test-support/repository.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { findInstallation } from './installation.ts';

it('keeps its state out of a checkout that holds DSH Home', () => {
  const checkout = join(scratchFolder(), 'checkout');
  writeFiles(checkout, { '.git': '', 'bin.js': '' });
  const { argv } = process;
  onTestFinished(() => {
    process.argv = argv;
    vi.unstubAllEnvs();
  });
  process.argv = [process.execPath, join(checkout, 'bin.js')];
  vi.stubEnv('DSH_HOME', join(checkout, '.dsh'));

  expect(dirname(findInstallation(undefined).stateDir)).toBe(`${checkout}.adaptive-update`);
});
