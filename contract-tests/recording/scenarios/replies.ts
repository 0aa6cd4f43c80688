import { assertOutcome, steady, takeTurn, type Scenario } from '../scenario.ts';

const ONE_PIXEL_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const SEEING_MODEL = 'deepseek-v4-flash';

interface StreamingContext {
  on(event: string, listener: (...payload: unknown[]) => void): () => void;
}

/** Runs in the host. Chunks are session events until format 2, and frames of an agent event from then on. */
function untilStreamed(ctx: StreamingContext, lastCharacter: string): Promise<void> {
  return new Promise((resolve) => {
    const stops = ['session/event', 'agent/assistant-stream'].map((name) =>
      ctx.on(name, (...payload) => {
        const { data, frame } = payload.at(-1) as Record<string, { chunk?: { text?: string } } | undefined>;
        if (!(data ?? frame)?.chunk?.text?.endsWith(lastCharacter)) return;
        for (const stop of stops) stop();
        resolve();
      }),
    );
  });
}

export const text: Scenario = {
  name: 'text',
  async run(host) {
    const session = await host.createSession();
    await takeTurn(session, 'Say something.');
    return { session };
  },
};

export const reasoning: Scenario = {
  name: 'reasoning',
  async run(host) {
    const session = await host.createSession();
    session.script(steady({ reasoning: 'Two and two.', text: 'Four.' }));
    assertOutcome(await session.prompt('Add them.'));
    return { session };
  },
};

export const image: Scenario = {
  name: 'image',
  // The default model of 0.1.0 takes no images.
  patch: [
    { id: 'llm-deepseek', config: { models: [{ id: SEEING_MODEL, inputModalities: ['text', 'image'] }] } },
    { id: 'agent-default-model', config: { provider: 'deepseek-official', model: SEEING_MODEL } },
  ],
  async run(host) {
    const session = await host.createSession();
    session.script(steady({ text: 'A dot.' }));
    const picture = { type: 'image', mediaType: 'image/png', data: ONE_PIXEL_PNG, name: 'dot.png' } as const;
    assertOutcome(await session.prompt([{ type: 'text', text: 'What is this?' }, picture]));
    return { session, requests: session.requests };
  },
};

export const cancel: Scenario = {
  name: 'cancel',
  async run(host) {
    const session = await host.createSession();
    session.script({ text: 'Half of a…', stall: true });
    // Stop is pressed once the host has every delta, or the log would hold however many had arrived.
    const streamed = host.evaluate(untilStreamed, '…');
    // Calls are taken in order, so the listener is in place when this one returns.
    const sent = host.evaluate(() => undefined).then(() => session.send('Start, and be stopped.'));
    await Promise.all([streamed, sent]);
    await session.cancel();
    assertOutcome(await session.waitForTurn(), 'aborted');
    return { session };
  },
};
