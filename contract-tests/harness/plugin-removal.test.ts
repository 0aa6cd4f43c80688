import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import { startScriptedModel } from '../model/start-scripted-model.ts';
import { ensureControlBoot } from './control-boot.ts';
import { createHostSetup, profileDir } from './host-setup.ts';
import { changePlugins } from './plugin-command.ts';
import { prepareRemoval } from './plugin-removal.ts';

function installedIn(folder) {
  const { dependencies, dsh } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const packages = readdirSync(join(folder, 'node_modules')).filter((name) => !name.startsWith('.'));
  return { dependencies: Object.keys(dependencies), bundles: dsh.profile.bundles, packages };
}

test('leaves the web profile as the real "dsh plugin remove" does, and gives the plugin to headless', async () => {
  const runtime = await resolveHost();
  const control = await ensureControlBoot(runtime);
  await using model = await startScriptedModel();
  using ours = createHostSetup(runtime, model.url);
  using real = createHostSetup(runtime, model.url);
  const pack = (name) => resolvePlugin(kitPath('fixtures/plugins/live', name), ours.home.root);
  const [companion, plugin] = [await pack('inject/healthy'), await pack('build-script/healthy')];

  await changePlugins(ours, 'add', [companion.tarball]);
  const remove = prepareRemoval(ours, control);
  await changePlugins(ours, 'add', [plugin.tarball]);
  remove();
  await changePlugins(real, 'add', [companion.tarball, plugin.tarball]);
  await changePlugins(real, 'remove', [plugin.name]);

  expect(installedIn(profileDir(ours, 'web'))).toEqual(installedIn(profileDir(real, 'web')));
  expect(installedIn(profileDir(ours, 'headless'))).toMatchObject({
    bundles: ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-headless', companion.name, plugin.name],
    packages: expect.arrayContaining([plugin.name, 'picocolors']),
  });
});
