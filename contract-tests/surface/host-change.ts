import type { SlotKind } from './host-surface.ts';

/** The kinds of name by which a plugin depends on a host. */
export type ApiKind =
  /** An import specifier, with or without a subpath. */
  | 'module'
  /** `<specifier>#<name>` */
  | 'export'
  | 'service'
  /** `<subject>.<name>`, such as `ctx.tools.register` or `session.events`. */
  | 'member'
  | 'event'
  | 'sessionEvent'
  | 'row'
  /** `<row id>.<key>` or `<row id>.<key>=<value>` */
  | 'config'
  | 'clientModule'
  | 'clientExport'
  | 'clientService'
  | 'slot'
  /** A way of writing something, named in checks/static/api/idioms.ts. */
  | 'idiom';

/** One difference between two host versions that was read and not run. */
export interface HostChange {
  /** The first version known to have it. `-0` stands for some prerelease of that version. */
  since: string;
  /**
   * `added`: absent before. `seen`: present from then on, and perhaps earlier.
   * `changed`: the name stays, and code written for the old behaviour fails. `risk`: such code may fail.
   */
  effect: 'removed' | 'added' | 'seen' | 'changed' | 'risk';
  /** Empty for a change that a plugin's text does not reveal. */
  names: Partial<Record<ApiKind, (string | RegExp)[]>>;
  slotKind?: SlotKind;
  summary: string;
  replacement: string;
  /** Names whose presence tells the two hosts apart. Code behind a test of one copes with both. */
  probes?: string[];
  /** `path@commit` in deepseek-ai/deepseek-harness, or `reported:` and where, when upstream was not seen to confirm it. */
  source: string;
}

export const REPORTED_IN_CARDS = 'reported: the version cards of oh-my-dsh/dsh-plugin-upgrade-skill@681e9f2';

export function guide(lastVersionBefore: string, name: string, commit: string): string {
  return `docs/upgrade-guide/v${lastVersionBefore}/${name}/guide.md@${commit}`;
}

/** A `since` as people name it. */
export function releaseName(since: string): string {
  return since.replace(/-0$/, '');
}
