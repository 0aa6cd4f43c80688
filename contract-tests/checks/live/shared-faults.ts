// What --with and --patch bring can fail a contract too. A run with an idle plugin in this one's place tells whose it is.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import { resolvePlugin } from '../../../sdk/tooling/resolve-plugin.ts';
import { toResult, type CheckResult, type Finding } from '../check.ts';

const IDLE_NAME = 'dsh-kit-idle';

/** A bundle with no rows. */
export function packIdlePlugin(scratchDir: string): Promise<PackedPlugin> {
  const folder = join(scratchDir, IDLE_NAME);
  const manifest = { name: IDLE_NAME, version: '1.0.0', dsh: { bundle: { patch: './cordis.patch.yml' } } };
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'cordis.patch.yml'), '[]\n');
  return resolvePlugin(folder, scratchDir);
}

/** True if a finding names no line of the plugin's own, and so may be another's. */
export function hasUnplacedFinding(results: CheckResult[]): boolean {
  return results.some(({ findings }) => findings.some(({ file }) => file === undefined));
}

/**
 * Ids, seqs, ports and scratch folders differ between runs, and so does what the host was doing when it exited.
 * An error's evidence is left out: the setup is broken, even if the plugin adds a fault of the same kind.
 */
function signatureOf({ severity, message, evidence = '' }: Finding): string {
  const text = `${message.replace(/ while .*/, '')} ${severity === 'error' ? '' : evidence.split('\n')[0]}`;
  return text.replaceAll(/dsh-kit-[\w-]+|[\w-]*\d[\w-]*/g, '');
}

/** Throws at an error that the idle run has too, and drops each warning that it has. `setup` names what both were given. */
export function withoutSharedFaults(
  results: CheckResult[],
  idleResults: CheckResult[],
  { setup, strict }: { setup: string; strict: boolean },
): CheckResult[] {
  return results.map((result) => {
    const signatures = idleResults.find(({ id }) => id === result.id)?.findings.map(signatureOf) ?? [];
    const shared = result.findings.filter((finding) => !finding.file && signatures.includes(signatureOf(finding)));
    const error = shared.find(({ severity }) => severity === 'error');
    if (error) {
      throw new KitError(
        'usage',
        `With ${setup}, ${result.id} fails even without the plugin under test. ${error.message}\n${error.evidence ?? ''}`.trim(),
        'Correct the patch, or run "dsh-kit test" on each plugin that --with names.',
      );
    }
    if (shared.length === 0) return result;
    const own = result.findings.filter((finding) => !shared.includes(finding));
    const verdict = own.length > 0 ? own : { skipped: `With ${setup}, this warns even without the plugin under test.` };
    return toResult({ ...result, explanation: '' }, result.host, verdict, strict);
  });
}
