import { getResponse } from 'msw/utils/get-response';
import { serveOnLoopback, type LoopbackServer } from './loopback-server.ts';
import { ScriptedModel } from './scripted-model.ts';

/** A scripted model with a loopback address. */
export type ServedModel = ScriptedModel & LoopbackServer;

/**
 * Starts a scripted model for a host that you launch yourself. `startHost` brings its own.
 *
 * @example
 * await using model = await startScriptedModel();
 * using home = createIsolatedHome(model.url);
 */
export async function startScriptedModel(): Promise<ServedModel> {
  const model = new ScriptedModel();
  return Object.assign(model, await serveOnLoopback((request) => getResponse(model.handlers, request)));
}
