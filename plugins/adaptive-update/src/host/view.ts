// What `GET state` answers.
import { readFile } from 'node:fs/promises';
import type { State, UpdateView } from '../api.ts';
import { causeOf } from '../state/cause.ts';
import { exists } from '../state/durable.ts';
import { isUnfinished, type Journal, readJournal } from '../state/journal.ts';
import { statePaths } from '../state/paths.ts';
import type { Settings } from '../state/settings.ts';
import { STEPS } from '../state/steps.ts';
import type { Admission } from './admission.ts';
import type { AutomaticChecks } from './automatic-checks.ts';
import type { Installation } from './installation.ts';
import type { Updater } from './updater.ts';

interface Parts {
  installation: Installation;
  settings: Settings;
  updater: Updater;
  automatic: AutomaticChecks;
  admission: Admission;
}

async function describeUpdate(journal: Journal, { installation, admission }: Parts): Promise<UpdateView> {
  const { id, step, startedAt, stepStartedAt, commits, conflicts, outcome, cause, warnings, kept } = journal;
  const paths = statePaths(installation.stateDir);
  const { phase } = STEPS[step];
  return {
    id,
    step,
    phase,
    startedAt,
    stepStartedAt,
    cancellable: phase === 'prepare' && !exists(paths.cancel),
    local: commits.local,
    official: commits.official,
    conflicts,
    agentDiff: await readFile(paths.agentDiff, 'utf8').catch(() => ''),
    waitingFor: step === 'drain' ? await admission.activity() : undefined,
    outcome,
    cause,
    warnings,
    kept,
  };
}

export async function describeState(parts: Parts): Promise<State> {
  const { installation, settings, updater, automatic } = parts;
  const { checkout, stateDir } = installation;
  const state: State = {
    automatic: false,
    checkEveryMs: settings.checkEveryMs,
    lastCheck: automatic.lastCheck,
    checkout,
    stateDir,
  };
  try {
    state.automatic = automatic.enabled;
    const journal = readJournal(stateDir);
    state.update = journal && (await describeUpdate(journal, parts));
    if (!isUnfinished(journal)) await updater.source();
  } catch (error) {
    state.blocker = causeOf(error);
  }
  return state;
}
