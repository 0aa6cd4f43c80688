import { KitError } from '../../sdk/contracts/kit-error.ts';
import type { PnpmEvent } from './pnpm-event.ts';

export function explainInstallFailure(version: string, failure: PnpmEvent): KitError {
  const detail = failure.err?.message ?? failure.message;
  return new KitError(
    'environment',
    `DSH ${version} could not be installed: ${detail}`,
    'Check the network and your registry settings.',
  );
}
