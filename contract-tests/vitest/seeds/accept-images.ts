import type { TestHost } from '../../harness/test-host.ts';

interface SettingsContext {
  settings: {
    get(section: string): { models: object[] };
    update(section: string, patch: object): Promise<unknown>;
  };
}

function readModels({ settings }: SettingsContext): object[] {
  return settings.get('llm-deepseek').models;
}

async function writeModels({ settings }: SettingsContext, models: object[]): Promise<void> {
  await settings.update('llm-deepseek', { models });
}

/** No model takes images unless its settings say so, and a session that holds one then fails each turn. */
export async function acceptImages(host: TestHost): Promise<() => Promise<void>> {
  const models = await host.evaluate(readModels);
  const seeing = models.map((model) => ({ ...model, inputModalities: ['text', 'image'] }));
  await host.evaluate(writeModels, seeing);
  return () => host.evaluate(writeModels, models);
}
