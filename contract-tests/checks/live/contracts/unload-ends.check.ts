import { UNLOAD_LIMIT_MS } from '../../../harness/test-host.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

const HUNG: LiveFinding = {
  severity: 'error',
  message: `The plugin was still unloading after ${UNLOAD_LIMIT_MS / 1000} s.`,
  impact: 'Disabling or updating the plugin never ends, and DSH is slow to quit.',
  fix: 'Make every disposer settle: abort the work first, and put a time limit on what it waits for.',
};

export default defineLiveContract({
  id: 'unload/ends-in-time',
  title: 'The plugin unloads in time',
  explanation: `Cordis awaits every disposer with no limit. The limit here is the time that DSH allows its own shutdown. A
disposer that throws is only logged, where nobody sees it, and the rest of that disposer does not run.`,
  stage: 'toggled',
  check({ hung, unloadErrors }) {
    if (hung) return [HUNG];
    return unloadErrors.slice(0, 1).map(({ text }) => ({
      severity: 'warning',
      message: 'A disposer threw while the plugin unloaded.',
      impact: 'Whatever it had not yet released stays until DSH restarts.',
      fix: 'Fix the error shown.',
      evidence: gistOf(text),
      trace: text,
    }));
  },
});
