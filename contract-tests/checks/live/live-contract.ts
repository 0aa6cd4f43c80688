import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { HostFailure } from '../../harness/host-failure.ts';
import type { TestHost } from '../../harness/test-host.ts';
import type { CheckInfo, Finding } from '../check.ts';
import type { BlamedFinding } from './blamed-findings.ts';
import type { Exercise } from './stages/exercise.ts';
import type { HeadlessOutcome } from './stages/headless.ts';
import type { Installation } from './stages/install.ts';
import type { Reload } from './stages/reload.ts';
import type { ToggleCycle } from './stages/toggle.ts';
import type { Route } from '../../harness/probe/protocol.ts';

/** The moments of a run, in order, with what a contract is given at each. */
export interface Stages {
  /** `dsh plugin add` has ended, well or not. */
  installed: Installation;
  /** The first boot has ended, well or not. */
  started: { failure: HostFailure | undefined };
  /** The host is up with the plugin, and no turn has run. */
  booted: object;
  /** The standard turns and the author's scenario have run. The host is still up. `routes` are the plugin's. */
  exercised: Exercise & { routes: Route[] };
  /** The plugin has been disabled, enabled and disabled. */
  toggled: ToggleCycle;
  /** The host has stopped and the plugin is removed. The session rules have been run over its logs, if there are any. */
  stored: { findings: BlamedFinding[] | undefined };
  /** The host has been started again without the plugin. */
  restarted: { failure: HostFailure | undefined };
  /** That host is up, and has been asked for each session. `routes` are those that the plugin had. */
  reloaded: { sessions: Reload[]; routes: Route[] };
  headless: HeadlessOutcome;
  /** Every process has stopped. `failure` is how the host with the plugin went down, if it did. */
  ended: { failure: HostFailure | undefined };
}

export type Stage = keyof Stages;

export type StageContext<At extends Stage> = Stages[At] & { plugin: PackedPlugin; host: TestHost };

/** `trace` is any text with stack frames in it, from which the runner takes `file` and `line`. */
export type LiveFinding = Finding & { trace?: string | undefined };

export type LiveVerdict = LiveFinding[] | { skipped: string };

/** One promise that a plugin keeps on a running host. */
export interface LiveContract<At extends Stage = Stage> extends CheckInfo {
  stage: At;
  check(context: StageContext<At>): LiveVerdict | Promise<LiveVerdict>;
}

export function defineLiveContract<At extends Stage>(contract: LiveContract<At>): LiveContract<At> {
  return contract;
}
