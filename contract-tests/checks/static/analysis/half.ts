import { type Fiber, type HostUse, HostUseFinder } from '../../../surface/code/host-uses.ts';
import type { PluginShape } from '../../../surface/code/plugin-shape.ts';
import { providedServices } from '../../../surface/code/provided-services.ts';
import type { SourceFile } from '../../../surface/code/source-file.ts';

/** What the host half and the client half have in common: each is Cordis plugins in a set of files. */
export interface Half {
  files: SourceFile[];
  uses: HostUse[];
  /** The fibers that its plugins start in their turn. */
  children: Fiber[];
  provides: Set<string>;
  /** It hands its context to code from another package, which may provide any service. */
  mountsForeignCode: boolean;
}

export function followPlugins(plugins: readonly PluginShape[], files: SourceFile[]): Half {
  const finder = new HostUseFinder();
  for (const plugin of plugins) finder.followPlugin(plugin);
  for (const file of files) finder.followHandlers(file);
  const { uses, children, mountsForeignCode } = finder;
  return { files, uses, children, mountsForeignCode, provides: new Set(files.flatMap(providedServices)) };
}
