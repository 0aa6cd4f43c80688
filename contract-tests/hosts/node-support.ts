import satisfies from 'semver/functions/satisfies.js';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { nearestKnownHost } from './known-hosts.ts';

/** Call this before importing execa, msw or anything else that crashes on the Node versions DSH refuses. */
export function assertNodeRunsHost(hostVersion: string, nodeVersion: string = process.versions.node): void {
  const { node } = nearestKnownHost(hostVersion);
  if (satisfies(nodeVersion, node, { includePrerelease: true })) return;
  throw new KitError(
    'environment',
    `DSH ${hostVersion} needs Node ${node}, and this is Node ${nodeVersion}.`,
    'Run the command with the latest Node 24. "create", "build", "pack" and "check" need no host and work as it is.',
  );
}
