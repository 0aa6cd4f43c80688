import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import type * as Sdk from '../../../sdk/host/replacement/index.ts';
import { steady, takeTurn, type Scenario } from '../scenario.ts';

const OVERFLOW = { fail: { status: 400, message: "The request is over this model's maximum context length." } };

/** Runs in the host. It writes through the SDK, so the fixture holds what a plugin stores. */
async function forgetLastRound(
  ctx: Sdk.SessionContext,
  { sdkFile, sessionId }: { sdkFile: string; sessionId: string },
  importFromHost: <Module>(specifier: string) => Promise<Module>,
): Promise<boolean> {
  const sdk = await importFromHost<typeof Sdk>(sdkFile);
  const replaced = await sdk.replaceContext(ctx, {
    sessionId,
    plugin: 'fixture-plugin',
    plan(conversation) {
      const round = conversation.rounds().at(-1);
      return round && { from: round.prompt.id, to: round.last.id, label: 'forget', content: '[Removed.]' };
    },
  });
  return replaced !== undefined;
}

export const compaction: Scenario = {
  name: 'compaction',
  async run(host) {
    const session = await host.createSession();
    // The host keeps a summary only if it is shorter than what it replaces.
    await takeTurn(session, `Remember this. ${'A long story. '.repeat(200)}`);
    const { entries } = await takeTurn(session, 'Go on.', OVERFLOW, steady({ text: 'A story was told.' }));
    if (!entries.some(({ event }) => event.type === 'compaction/summary')) throw new Error('Nothing was compacted.');
    return { session, requests: session.requests.slice(-2) };
  },
};

export const fork: Scenario = {
  name: 'fork',
  async run(host) {
    const parent = await host.createSession();
    await takeTurn(parent, 'Before the fork.');
    const { sessionId } = await host.rpc<{ sessionId: string }>('session.fork', { sessionId: parent.id });
    const session = host.session(sessionId);
    await takeTurn(session, 'After the fork.');
    return { session };
  },
};

export const replacement: Scenario = {
  name: 'replacement',
  async run(host) {
    const session = await host.createSession();
    await takeTurn(session, 'Keep this.');
    await takeTurn(session, 'Forget this.');
    await host.settle();
    const sdkFile = kitPath('dist/sdk/host/replacement/index.js');
    const isReplaced = await host.evaluate(forgetLastRound, { sdkFile, sessionId: session.id });
    if (!isReplaced) throw new Error('Nothing was replaced.');
    await takeTurn(session, 'What is left?');
    return { session, requests: session.requests.slice(-1) };
  },
};
