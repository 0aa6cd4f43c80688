import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { fieldsOf } from '../../sdk/contracts/json.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { ensureControlBoot } from '../harness/control-boot.ts';
import { startHost, type StartedHost } from '../harness/start-host.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { recordHostSurface } from '../surface/record-surface.ts';
import { allScenarios } from './all-scenarios.ts';
import { capture } from './capture.ts';
import type { Recording, ScenarioRecord } from './recording.ts';
import type { Scenario } from './scenario.ts';

const UNSTEADY_ROWS = [
  // The model's title races with the first turn, so its events would land at a different seq each time.
  'session-title-llm',
  // On newer hosts these copy the whole log, and the list of packages, into each model request.
  'session-log-deepseek',
  'plugin-package-inventory-deepseek',
].map((id) => ({ id, disabled: true }));

function startRecordingHost({ packageDir }: HostRuntime, patch: object[] = []): Promise<StartedHost> {
  return startHost({ host: packageDir, patch: [...UNSTEADY_ROWS, ...patch] });
}

async function runScenario(scenario: Scenario, shared: StartedHost): Promise<ScenarioRecord> {
  try {
    await using own = scenario.patch && (await startRecordingHost(shared.runtime, scenario.patch));
    const host = own ?? shared;
    const observed = await scenario.run(host);
    if (host.model.clearScripts().length > 0) throw new Error('The host did not ask for every scripted reply.');
    return await capture(host, observed);
  } catch (cause) {
    throw new Error(`The scenario "${scenario.name}" failed. ${errorMessage(cause)}`, { cause });
  }
}

async function recordScenarios(runtime: HostRuntime, tools: string[]): Promise<Recording['scenarios']> {
  await using host = await startRecordingHost(runtime);
  const records: Recording['scenarios'] = {};
  for (const scenario of allScenarios.filter(({ needsTool }) => !needsTool || tools.includes(needsTool))) {
    records[scenario.name] = await runScenario(scenario, host);
  }
  return records;
}

/** Runs every scenario on a real host with no plugin, and lists its API surface. It stores nothing. */
export async function recordHost(runtime: HostRuntime): Promise<Recording> {
  const { tools } = await ensureControlBoot(runtime);
  try {
    const [scenarios, surface] = await Promise.all([recordScenarios(runtime, tools), recordHostSurface(runtime)]);
    const sessionFormat = Number(fieldsOf(scenarios.text?.log?.[0]).version);
    return { version: runtime.version, evidence: 'recorded', sessionFormat, scenarios, surface };
  } catch (cause) {
    const fix = 'Nothing was stored. Update dsh-plugin-kit, or report this text if the host works for you otherwise.';
    throw new KitError('host', `DSH ${runtime.version} could not be recorded. ${errorMessage(cause)}`, fix, { cause });
  }
}
