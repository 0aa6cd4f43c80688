import { KitError } from '../../sdk/contracts/kit-error.ts';
import { newestRecordedHost } from './known-hosts.ts';
import { cliPackage } from './part-names.ts';
import type { PnpmEvent } from './pnpm-event.ts';

const absentCodes = new Set(['ERR_PNPM_NO_MATCHING_VERSION', 'ERR_PNPM_FETCH_404']);
const deniedCodes = new Set(['ERR_PNPM_FETCH_401', 'ERR_PNPM_FETCH_403']);

function explainAbsence(version: string, failure: PnpmEvent, detail: string): KitError {
  const verified = newestRecordedHost().version;
  const otherVersion = version === verified ? '' : `, name another version (${verified} is verified)`;
  const fix = `Use a registry that serves it (npm_config_registry)${otherVersion}, or name an installed runtime's folder.`;
  const name = failure.package?.name;
  if (name === cliPackage) {
    return new KitError('environment', `Your registry does not serve DSH ${version}. ${detail}`, fix);
  }
  const part = name ? `its part ${name}@${failure.package?.bareSpecifier}` : 'one of its parts';
  const message =
    `DSH ${version} cannot be installed whole: your registry lacks ${part}, and perhaps more. ` +
    `The kit never fills a gap from another release. ${detail}`;
  return new KitError('environment', message, fix);
}

/** Turns the error that ended pnpm into its cause and fix. */
export function explainInstallFailure(version: string, failure: PnpmEvent): KitError {
  const code = failure.err?.code ?? '';
  const detail = `pnpm says: ${failure.err?.message ?? failure.message ?? code}`;
  if (absentCodes.has(code)) return explainAbsence(version, failure, detail);
  if (deniedCodes.has(code)) {
    const fix = 'Log in to that registry, or use another one (npm_config_registry).';
    return new KitError('environment', `Your registry refuses access to DSH ${version}. ${detail}`, fix);
  }
  return new KitError(
    'environment',
    `DSH ${version} is not in the cache and could not be installed. ${detail}`,
    'Check the network, your registry and proxy settings, and the free disk space. Once installed, a host works offline.',
  );
}
