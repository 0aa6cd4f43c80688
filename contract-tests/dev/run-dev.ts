import { setTimeout as delay } from 'node:timers/promises';
import { isKitBuilt, OUT_DIR } from '../../sdk/tooling/build-layout.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import type { Manifest } from '../../sdk/tooling/manifest.ts';
import type { OnDevEvent } from './dev-event.ts';
import { forwardOutput } from './forward-output.ts';
import { type DevHostOptions, openDevHost } from './open-dev-host.ts';
import { startPageLink } from './page-link.ts';
import { type Build, readBuild } from './read-build.ts';
import { describeFailure, Reloader } from './reloader.ts';
import { FolderWatcher } from './watch-folders.ts';

/** One save is several file events, and "save all" is several files. */
const SETTLE_MS = 15;

export interface DevTarget {
  /** The real path of the plugin's folder. */
  dir: string;
  manifest: Manifest;
  runtime: HostRuntime;
}

/** Builds, and tells of a failure or a warning unless the build before had the same. */
function createBuilder(dir: string, onEvent: OnDevEvent): () => Promise<Build | undefined> {
  let told = '';
  return async () => {
    const outcome = await readBuild(dir).catch(describeFailure);
    const hasFailed = typeof outcome === 'string';
    const text = hasFailed ? outcome : outcome.warnings.join('\n');
    const level = text === '' ? 'info' : 'warn';
    if (text !== told)
      onEvent(
        hasFailed
          ? { type: 'failed', text }
          : { type: 'log', from: 'build', level, text: text || 'It builds cleanly again.' },
      );
    told = text;
    return hasFailed ? undefined : outcome;
  };
}

/** Keeps a host running the latest save of a plugin. It ends with the process, or if the host cannot be set up. */
export async function runDev(
  { dir, manifest, runtime }: DevTarget,
  options: DevHostOptions,
  onEvent: OnDevEvent,
): Promise<never> {
  await using pages = await startPageLink(async (error) => {
    onEvent({
      type: 'log',
      from: 'browser',
      level: 'error',
      text: (await devHost.positions?.inPageText(error)) ?? error,
    });
  });
  const onExit = (status: number | string): void => onEvent({ type: 'failed', text: `The host exited (${status}).` });
  await using devHost = await openDevHost(runtime, options, { dir, pageScript: pages.script, onExit });
  forwardOutput(devHost, onEvent);
  const reloader = new Reloader(devHost, pages, onEvent);
  const build = createBuilder(dir, onEvent);

  let saved = Promise.withResolvers<number>();
  using watcher = new FolderWatcher(dir, () => saved.resolve(performance.now()));
  const output = isKitBuilt(dir, manifest) ? OUT_DIR : undefined;
  let inputs: string[] = [];
  saved.resolve(performance.now());
  for (;;) {
    const savedAt = await saved.promise;
    await delay(SETTLE_MS);
    // From here on, a save is one that this round may miss.
    saved = Promise.withResolvers();
    watcher.update(inputs, output);
    const built = await build();
    if (!built) continue;
    inputs = built.inputs;
    watcher.update(inputs, output);
    await reloader.load(built, savedAt);
  }
}
