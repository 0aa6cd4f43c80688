/** What a package holds, by POSIX path relative to its root. */
export interface PackageContents {
  files: Map<string, Uint8Array>;
  /** The files whose executable bit is set. */
  executables: Set<string>;
}

/** A package in its shipped form. */
export interface Archive extends PackageContents {
  /** The uncompressed archive, whose bytes, unlike those of gzip, are the same on every Node build. */
  tar: Uint8Array;
  /** The bytes of the .tgz file. */
  tarball: Uint8Array;
}
