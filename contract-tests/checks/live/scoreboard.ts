import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { TestHost } from '../../harness/test-host.ts';
import { toResult, type CheckResult } from '../check.ts';
import { allLiveContracts } from './all-live-contracts.ts';
import type { LiveContract, LiveVerdict, Stage, Stages } from './live-contract.ts';
import { locateFinding } from './locate-finding.ts';

/** Runs the contracts of each stage as a run reaches it, and accounts for those it never reaches. */
export class Scoreboard {
  readonly #plugin: PackedPlugin;
  readonly #host: TestHost;
  readonly #verdicts = new Map<LiveContract, LiveVerdict>();

  constructor(plugin: PackedPlugin, host: TestHost) {
    this.#plugin = plugin;
    this.#host = host;
  }

  async judge<At extends Stage>(stage: At, facts: Stages[At]): Promise<void> {
    for (const contract of allLiveContracts.filter((candidate) => candidate.stage === stage)) {
      this.#verdicts.set(contract, await contract.check({ ...facts, plugin: this.#plugin, host: this.#host }));
    }
  }

  /** Skips the contracts of these stages, or of all, that have no verdict yet. */
  skip(reason: string, stages?: Stage[]): void {
    for (const contract of allLiveContracts) {
      if (this.#verdicts.has(contract) || (stages && !stages.includes(contract.stage))) continue;
      this.#verdicts.set(contract, { skipped: reason });
    }
  }

  async results(strict: boolean): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const contract of allLiveContracts) {
      const verdict = this.#verdicts.get(contract);
      if (!verdict) throw new Error(`The live suite neither ran nor skipped ${contract.id}.`);
      const located = Array.isArray(verdict)
        ? await Promise.all(verdict.map((finding) => locateFinding(this.#plugin, finding)))
        : verdict;
      results.push(toResult(contract, this.#host.runtime.version, located, strict));
    }
    return results;
  }
}
