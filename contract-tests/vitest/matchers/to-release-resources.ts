import resourceReleased from '../../checks/live/contracts/resource-released.check.ts';
import routeReleased from '../../checks/live/contracts/route-released.check.ts';
import unloadEnds from '../../checks/live/contracts/unload-ends.check.ts';
import { locateFinding, passesThrough } from '../../checks/live/locate-finding.ts';
import { togglePlugin } from '../../checks/live/stages/toggle.ts';
import type { TestHost } from '../../harness/test-host.ts';
import { borrowedHost } from '../worker-host.ts';
import { describeFinding, type Verdict } from './matcher.ts';

export async function toReleaseResources(received: TestHost): Promise<Verdict> {
  const shared = borrowedHost('toReleaseResources');
  const { host, plugin } = shared;
  if (received !== host) throw new TypeError('toReleaseResources takes the host fixture: expect(host).');
  const cycle = await togglePlugin(host, plugin.name);
  const leaks = cycle.leaks.filter(({ site }) => passesThrough(site, plugin.name));
  const verdicts = await Promise.all(
    [unloadEnds, routeReleased, resourceReleased].map(async (contract) =>
      contract.check({ ...cycle, leaks, plugin, host }),
    ),
  );
  const errors = verdicts
    .flatMap((verdict) => (Array.isArray(verdict) ? verdict : []))
    .filter(({ severity }) => severity === 'error');
  if (errors.length === 0) {
    await host.enable(plugin.name);
    await host.settle({ loops: true });
    return { pass: true, message: () => `${plugin.name} leaves nothing behind, and should.` };
  }
  // What has leaked would fail the next test too.
  shared.isSpoilt = true;
  const findings = await Promise.all(errors.map((finding) => locateFinding(plugin, finding)));
  return {
    pass: false,
    message: () => [`${plugin.name} does not unload cleanly:`, ...findings.map(describeFinding)].join('\n'),
  };
}
