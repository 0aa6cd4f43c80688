/** A plugin as it ships: a tarball that has been read within the limits, with none of its code run. */
export interface PackedPlugin {
  /** Absolute path. The file name holds a content hash, because the host keeps old code for a reused path. */
  tarball: string;
  name: string;
  version: string;
  /** package.json as the author wrote it: check a field's shape before using it. */
  manifest: Record<string, unknown>;
  /** Contents by POSIX path relative to the package root. */
  files: ReadonlyMap<string, Uint8Array>;
}
