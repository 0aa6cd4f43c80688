import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { HostRuntime } from '../hosts/host-runtime.ts';

const CLIENT = '@deepseek-ai/dsh-client-ui-settings-models/lib/client.js';
/** Where the notice is a setting, which the scratch home's settings.yaml already holds. */
const IN_SETTINGS_FILE = 'ui-onboarding';

function readClient(packageDir: string): string {
  const lookIn = (from: string, name: string): string[] =>
    (createRequire(from).resolve.paths(name) ?? [])
      .map((folder) => join(folder, name))
      .filter((path) => existsSync(path));
  // It is a dependency of the web bundle, so in a pnpm layout only that one finds it.
  const [bundle] = lookIn(join(packageDir, 'package.json'), '@deepseek-ai/dsh-web-app/package.json');
  const [client] = bundle === undefined ? [] : lookIn(realpathSync(bundle), CLIENT);
  return client === undefined ? '' : readFileSync(client, 'utf8');
}

/**
 * Marks the notice that would cover the page as read. From 0.1.7 that is the config of a row, and the notice's
 * version has changed since, so both are taken from the host's own client.
 */
export function welcomeNoticePatch({ packageDir }: Pick<HostRuntime, 'packageDir'>): object[] {
  const client = readClient(packageDir);
  const id = /WELCOME_NOTICE_SETTINGS_NAMESPACE = "([^"]+)"/.exec(client)?.[1];
  const welcomeNoticeVersion = /WELCOME_NOTICE_VERSION = "([^"]+)"/.exec(client)?.[1];
  return id && welcomeNoticeVersion && id !== IN_SETTINGS_FILE ? [{ id, config: { welcomeNoticeVersion } }] : [];
}
