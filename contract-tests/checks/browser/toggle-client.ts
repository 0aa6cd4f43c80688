import { setTimeout as delay } from 'node:timers/promises';
import { UNLOAD_LIMIT_MS } from '../../harness/test-host.ts';
import type { Remains, Teardown } from './visit.ts';
import type { WatchedPage } from './watched-page.ts';

/** Runs in the page. Like the host's hot reload, it drops the sheets that are labelled as the plugin's. */
async function unload(packageName: string): Promise<Remains & { errors: string[] }> {
  const errors = await dshKitClient.setEnabled(packageName, false);
  for (const sheet of document.querySelectorAll<HTMLElement>('style[data-plugin]')) {
    if (sheet.dataset.plugin === packageName) sheet.remove();
  }
  // React cleans up after a component once the next frame is painted.
  await dshKitScreen.settle();
  await dshKitScreen.settle();
  return { errors, resources: dshKitResources(), rootEffects: dshKitClient.rootEffects() };
}

/** Runs in the page. */
async function reload(packageName: string): Promise<string[]> {
  const errors = await dshKitClient.setEnabled(packageName, true);
  await dshKitScreen.settle();
  return errors;
}

/** Turns a client half off, on and off, with the chat on the screen. */
export async function toggleClient(tab: WatchedPage, packageName: string): Promise<Teardown> {
  const teardown: Teardown = { errors: [], remains: [] };
  const unloadOnce = async (): Promise<boolean> => {
    const outcome = await tab.during('unloading the plugin', () =>
      Promise.race([tab.page.evaluate(unload, packageName), delay(2 * UNLOAD_LIMIT_MS, undefined, { ref: false })]),
    );
    if (!outcome) return false;
    const { errors, ...remains } = outcome;
    teardown.errors.push(...errors);
    teardown.remains.push(remains);
    return true;
  };
  if (await unloadOnce()) {
    teardown.errors.push(
      ...(await tab.during('loading the plugin again', () => tab.page.evaluate(reload, packageName))),
    );
    await unloadOnce();
  }
  return teardown;
}
