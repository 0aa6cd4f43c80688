import { objectField } from '../../sdk/tooling/manifest.ts';
import type { CheckResult } from './check.ts';

/** The entries of `dshKit.waive`, as written. */
export function declaredWaivers(manifest: Record<string, unknown>): Record<string, unknown> {
  return objectField(objectField(manifest, 'dshKit'), 'waive');
}

/** A waiver counts only with a reason. */
export function isReason(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '';
}

/** Reports each waived check as skipped, with the author's reason. */
export function applyWaivers(results: readonly CheckResult[], manifest: Record<string, unknown>): CheckResult[] {
  const waivers = declaredWaivers(manifest);
  return results.map((result) => {
    const reason = waivers[result.id];
    if (!isReason(reason)) return result;
    return { ...result, outcome: 'skipped', reason: `Waived in package.json: ${reason.trim()}`, findings: [] };
  });
}
