import { KitError } from '../../sdk/contracts/kit-error.ts';
import { openCachedHost } from './host-cache.ts';
import type { OnHostProgress } from './host-progress.ts';
import type { HostRuntime } from './host-runtime.ts';
import { parseHostSpec } from './host-spec.ts';
import { newestRecordedHost } from './known-hosts.ts';
import { assertNodeRunsHost } from './node-support.ts';

export interface ResolveHostOptions {
  onProgress?: OnHostProgress;
}

async function resolveFolder(path: string): Promise<HostRuntime> {
  const { openRuntimeFolder } = await import('./runtime-folder.ts');
  const runtime = openRuntimeFolder(path);
  assertNodeRunsHost(runtime.version);
  return runtime;
}

async function resolveVersion(version: string, onProgress: OnHostProgress): Promise<HostRuntime> {
  assertNodeRunsHost(version);
  const cached = openCachedHost(version);
  if (cached) return cached;
  // Loaded late: it is slow to import, and crashes on the Node versions refused above.
  const { installHost } = await import('./install-host.ts');
  return installHost(version, onProgress);
}

/** The variable may have been set long ago, so a failure says where the path came from. */
function blameVariable(error: unknown): never {
  if (!(error instanceof KitError)) throw error;
  throw new KitError(error.blame, `DSH_TEST_RUNTIME_ROOT: ${error.message}`, error.fix, { cause: error });
}

/**
 * Gives the host that `spec` names: a version, installed into the cache on first use, or the path of a runtime.
 * With no `spec`: `DSH_TEST_RUNTIME_ROOT`, else the newest live-verified version.
 */
export async function resolveHost(spec?: string, options: ResolveHostOptions = {}): Promise<HostRuntime> {
  const { onProgress = () => {} } = options;
  const root = process.env.DSH_TEST_RUNTIME_ROOT;
  if (spec === undefined && root) return resolveFolder(root).catch(blameVariable);
  const parsed = parseHostSpec(spec ?? newestRecordedHost().version);
  return 'path' in parsed ? resolveFolder(parsed.path) : resolveVersion(parsed.version, onProgress);
}
