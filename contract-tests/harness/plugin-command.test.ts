import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import { createHostSetup, profileDir } from './host-setup.ts';
import { changePlugins, shellProofSpec } from './plugin-command.ts';
import { readProfileManifest } from './profile-manifest.ts';

test('a tarball is named without the space that is in the path of the temporary folder', () => {
  const temporary = join(kitPath('.'), 'Li Lei & Co', 'Temp');
  const spec = shellProofSpec(join(temporary, 'test', 'a.tgz'), join(temporary, 'host', 'web'));

  expect(spec).toBe('file:node_modules/../../../test/a.tgz');
  expect(shellProofSpec('@scope/name', temporary)).toBe('@scope/name');
});

test('the real dsh plugin add takes such a name', async () => {
  using setup = createHostSetup(await resolveHost(), 'http://127.0.0.1:9');
  const folder = join(setup.home.root, 'a b');
  mkdirSync(folder);
  const { name, tarball } = await resolvePlugin(kitPath('fixtures/plugins/live/leak/healthy'), folder);

  await changePlugins(setup, 'add', [shellProofSpec(tarball, profileDir(setup, 'web'))]);

  expect(readProfileManifest(profileDir(setup, 'web')).dsh.profile.bundles).toContain(name);
});
