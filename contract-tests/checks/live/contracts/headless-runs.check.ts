import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import type { HostFailure } from '../../../harness/host-failure.ts';
import { diagnoseBoot } from '../boot-diagnosis.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract } from '../live-contract.ts';

/** How the headless profile prints the code and message of a turn that failed. */
const TURN_ERROR = /^dsh: [A-Z_]+: /m;

function causeOf(failure: HostFailure): string {
  if (failure.kind === 'timeout') return 'its start or its task never ends';
  return TURN_ERROR.test(failure.output) ? 'its turn ends in an error' : diagnoseBoot(failure).cause;
}

async function choosesModel(plugin: PackedPlugin): Promise<boolean> {
  const { readPatch } = await import('../../static/patch/read-patch.ts');
  return readPatch(plugin).edits.some(({ id }) => id === 'agent-default-model');
}

export default defineLiveContract({
  id: 'headless/runs',
  title: 'The headless profile runs a task with the plugin',
  explanation: `The headless profile has no \`webServer\`, \`connection\` or other web services. A plugin that requires one stops
every headless run. A plugin declares itself web-only with a client half in \`dsh.client\`, or with
\`"dshKit": {"webOnly": true}\` in package.json.`,
  stage: 'headless',
  async check({ failure, plugin }) {
    if (!failure) return [];
    if (TURN_ERROR.test(failure.output) && (await choosesModel(plugin))) {
      return { skipped: 'The plugin chooses the model, and the scripted one cannot answer for it.' };
    }
    return [
      {
        severity: 'warning',
        message: `The headless profile gives no answer: ${causeOf(failure)}.`,
        impact: 'A user who adds the plugin to that profile can no longer run headless tasks.',
        fix: 'Fix the error shown. Use web services inside ctx.inject([name], …), or add "dshKit": {"webOnly": true} to package.json.',
        evidence: gistOf(failure.output),
        trace: failure.output,
      },
    ];
  },
});
