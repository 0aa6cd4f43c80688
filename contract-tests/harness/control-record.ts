/** What a host does with no plugin: the baseline that keeps its own behaviour from being blamed on one. */
export interface ControlRecord {
  /** The packages that each profile loads, to load ahead of a boot. */
  webPackages: string[];
  headlessPackages: string[];
  /** The bundles of a fresh profile. */
  webBundles: string[];
  headlessBundles: string[];
  /** The tools that the model is offered. */
  tools: string[];
  compiledFiles: string[];
}
