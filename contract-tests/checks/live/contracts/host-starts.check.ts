import { describeGateRefusal, GATE_FIX } from '../../../harness/driver/gate-refusal.ts';
import type { HostFailure } from '../../../harness/host-failure.ts';
import { diagnoseBoot } from '../boot-diagnosis.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

function leftOut(failure: HostFailure): LiveFinding {
  return {
    severity: 'error',
    message: failure.summary,
    impact: 'DSH opens without the plugin, and says so only in its terminal.',
    fix: describeGateRefusal(failure.output) ? GATE_FIX : diagnoseBoot(failure).fix,
    evidence: gistOf(failure.output),
  };
}

function refused({ summary }: HostFailure): LiveFinding {
  return {
    severity: 'error',
    message: summary,
    impact: 'The web UI cannot connect.',
    fix: "Leave the host's own routes and server listeners alone. If the plugin adds a login, turn it off for the test with --patch.",
  };
}

export default defineLiveContract({
  id: 'host/starts',
  title: 'The host starts with the plugin',
  explanation: `The real \`dsh web\` is started with the plugin installed, and must get to the end of its boot. On
0.1.0-rc.8 one plugin that fails to import, throws in \`apply\` or waits for a service stops the whole host. The URL line
proves nothing: it can come before the fatal error. The same host has started with no plugin, so the fault is not its own.
From 0.1.7 the host starts without a plugin that its version gate refuses or whose patch it cannot read. That fails too.`,
  stage: 'started',
  check({ failure }) {
    if (!failure) return [];
    if (failure.kind === 'left out') return [leftOut(failure)];
    if (failure.kind === 'refused') return [refused(failure)];
    const { cause, fix } = diagnoseBoot(failure);
    return [
      {
        severity: 'error',
        message: `The host does not start: ${cause}. ${failure.summary}`,
        impact: 'DSH does not open until the plugin is removed from the command line.',
        fix,
        evidence: gistOf(failure.output),
        trace: failure.output,
      },
    ];
  },
});
