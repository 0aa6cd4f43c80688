import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import { ensureControlBoot } from './control-boot.ts';

const DIES_AFTER_ITS_URL = `
if (process.argv[2] !== 'plugin') {
  console.log('dsh web: http://127.0.0.1:1');
  throw new Error('user patch-layer watching requires the Cordis HMR service');
}`;

test('a host that dies after its URL line is blamed itself, and the failure is not cached', async () => {
  using scratch = createScratch('stand-in');
  const cli = join(scratch.path, 'bin.mjs');
  writeFileSync(cli, DIES_AFTER_ITS_URL);

  const control = ensureControlBoot({ ...(await resolveHost()), cli, stateDir: scratch.path });

  await expect(control).rejects.toMatchObject({
    blame: 'host',
    message: expect.stringMatching(/fails with no plugin installed.*requires the Cordis HMR service/s),
  });
  expect(readdirSync(scratch.path, { recursive: true }).join()).not.toContain('control.json');
});

test('a host that has passed is not booted again', async () => {
  const runtime = await resolveHost();
  const record = await ensureControlBoot(runtime);

  expect(record.tools).toContain('read');
  expect(await ensureControlBoot({ ...runtime, cli: 'no such file' })).toEqual(record);
});
