import { describeGateRefusal, GATE_FIX } from '../../../harness/driver/gate-refusal.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

function installFailure(output: string): LiveFinding {
  const blocked = /Ignored build scripts: (.+)/.exec(output)?.[1]?.trim();
  const evidence = gistOf(output);
  const refusal = describeGateRefusal(output);
  if (refusal) {
    const impact = 'Users of this version cannot install the plugin.';
    return { severity: 'error', message: refusal, impact, fix: GATE_FIX, evidence, file: 'package.json' };
  }
  if (blocked) {
    return {
      severity: 'error',
      message: `pnpm blocked the install script of ${blocked}, and "dsh plugin add" failed.`,
      impact: 'The install fails, and DSH does not tell the user how to allow the script.',
      fix: 'Ship built files with no install script, and bundle or replace any dependency that has one.',
      evidence,
    };
  }
  return {
    severity: 'error',
    message: '"dsh plugin add" failed.',
    impact: 'Nobody can install the plugin.',
    fix: 'Fix what pnpm or DSH reports. Every dependency must be on the registry, with no "workspace:" or "file:" range.',
    evidence,
  };
}

export default defineLiveContract({
  id: 'install/succeeds',
  title: 'The plugin installs as a bundle',
  explanation: `The tarball is installed with the real \`dsh plugin add\`, under the pnpm settings that a user has.
pnpm refuses install scripts by default, so one in the plugin or in a dependency fails the install. A package with no
\`dsh.bundle.patch\` installs, but DSH never loads it.`,
  stage: 'installed',
  check({ ok, output, isLayer }) {
    if (!ok) return [installFailure(output)];
    if (isLayer) return [];
    return [
      {
        severity: 'error',
        message: 'DSH installed the package as a plain dependency, because it declares no bundle.',
        impact: 'The install reports success, and the plugin never runs.',
        fix: 'Add "dsh": {"bundle": {"patch": "./cordis.patch.yml"}} to package.json, and insert the plugin\'s row there.',
        file: 'package.json',
      },
    ];
  },
});
