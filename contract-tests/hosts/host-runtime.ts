/** An installed DSH, identified by its parts. */
export interface HostRuntime {
  /** The version that its `dsh-*` parts agree on. */
  version: string;
  /** Changes when any part does. */
  fingerprint: string;
  /** The folder of the `@deepseek-ai/dsh` package. Host packages resolve from it. */
  packageDir: string;
  /** The script behind the `dsh` command. */
  cli: string;
  /** The version of each `@deepseek-ai/*` package. */
  parts: Readonly<Record<string, string>>;
  /** An existing folder in the kit's cache for what is learnt about this host, such as its control boot. */
  stateDir: string;
}
