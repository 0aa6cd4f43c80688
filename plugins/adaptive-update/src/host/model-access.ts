import { UpdateError } from '../state/cause.ts';
import type { ModelAccess } from '../state/control.ts';
import type { Dsh } from './dsh.ts';

interface ProviderSettings {
  apiKeyEnv?: string;
}

const OFFICIAL_PROVIDER = 'deepseek-official';

/** The key travels with the user's settings for its provider, or a gateway's key would go to the default endpoint. */
export async function modelAccess(dsh: Dsh, provider: string): Promise<ModelAccess> {
  const { name, settings } = providerAccess(dsh, provider);
  const resolved = name === undefined ? undefined : await dsh.get('credentials')?.resolve(name);
  if (name !== undefined && resolved) return { settings, credential: { name, value: resolved.value } };
  throw new UpdateError('no-credential', `DSH has no API key for the provider "${provider}". Add one under Models.`);
}

function providerAccess(dsh: Dsh, provider: string): { name?: string; settings: ModelAccess['settings'] } {
  if (provider === OFFICIAL_PROVIDER) {
    const section = dsh.get('settings')?.get('llm-deepseek') as ProviderSettings | undefined;
    return { name: section?.apiKeyEnv ?? 'DEEPSEEK_API_KEY', settings: { 'llm-deepseek': section } };
  }
  const section = dsh.get('settings')?.get('llm-pi-ai') as { providers?: Record<string, ProviderSettings> } | undefined;
  const profile = section?.providers?.[provider];
  return { name: profile?.apiKeyEnv, settings: { 'llm-pi-ai': { providers: { [provider]: profile } } } };
}
