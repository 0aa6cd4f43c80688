import { KitError } from '../../sdk/contracts/kit-error.ts';

/** Fails early, before a host is downloaded or started. */
export function requireKey(): string {
  const key = process.env.DEEPSEEK_API_KEY?.trim();
  if (key) return key;
  const fix =
    'Set DEEPSEEK_API_KEY, and DEEPSEEK_BASE_URL for another endpoint. The key in your DSH home is never read.';
  throw new KitError('usage', '--real-model needs an API key.', fix);
}

/** An isolated environment with the user's own model in place of the scripted one. Search and telemetry stay off. */
export function withRealModel(isolated: Record<string, string>): Record<string, string> {
  const { DEEPSEEK_BASE_URL: _scripted, ...env } = isolated;
  const url = process.env.DEEPSEEK_BASE_URL?.trim();
  return { ...env, DEEPSEEK_API_KEY: requireKey(), ...(url && { DEEPSEEK_BASE_URL: url }) };
}
