// One replacement in a session of 100,000 events on the real host, saved to disk, against the way dsh-resend does it.
// The functions given to `host.evaluate` run inside the host, so each can use only its own parameters.
/* oxlint-disable typescript/no-explicit-any -- the host's services have no types here */
import { fileURLToPath } from 'node:url';
import { startHost } from 'dsh-plugin-kit/testing';
import { type Bench, median } from './measure.ts';

const ROUNDS = 1000;
const SAMPLES = 9;
const PLUGIN = fileURLToPath(new URL('../fixtures/plugins/sdk/context-editor', import.meta.url));

type ImportFromHost = (specifier: string) => Promise<any>;

/** Rounds of 100 events and 4 messages, of which one in 20 is replaced. */
async function createLongSession(ctx: any, [rounds, cwd]: [number, string], load: ImportFromHost): Promise<void> {
  const { Session } = await load('@deepseek-ai/dsh-session');
  const log = Session.create('draft');
  const add = (type: string, data: object): number => log.append(type, data, { surfaceOp: 'append' }).seq;
  const text = (words: string): object[] => [{ type: 'text', text: words }];

  function reply(turn: number, step: number, content: object[]): void {
    const chunk = { type: 'text-delta', index: 0, text: 'word ' };
    for (let count = 0; count < 44 + (step - 1); count++) log.append('assistant/chunk', { turn, step, chunk });
    const source = { kind: 'model', provider: 'deepseek-official', model: 'deepseek-v4-flash' };
    add('assistant/message', { turn, step, message: { id: `a${turn}.${step}`, role: 'assistant', content, source } });
  }

  for (let turn = 1; turn <= rounds; turn++) {
    const callId = `call${turn}`;
    const call = { name: 'read', arguments: '{}' };
    const content = [{ type: 'tool-result', toolCallId: callId, content: text('contents') }];
    log.append('turn/start', { turn });
    log.append('step/start', { turn, step: 1 });
    const start = add('user/message', {
      id: `q${turn}`,
      role: 'user',
      content: text('Go on.'),
      source: { kind: 'user' },
    });
    reply(turn, 1, [{ type: 'tool-call', id: callId, ...call }]);
    log.append('tool/call', { turn, step: 1, callId, ...call });
    add('tool/result', {
      turn,
      step: 1,
      message: { id: `r${turn}`, role: 'user', content, source: { kind: 'tool', callId } },
    });
    log.append('step/end', { turn, step: 1 });
    log.append('step/start', { turn, step: 2 });
    reply(turn, 2, text('word '.repeat(45)));
    log.append('step/end', { turn, step: 2 });
    log.append('turn/end', { turn, reason: { kind: 'completed' } });
    if (turn % 20 !== 1) continue;

    const shadowedSeqs = log.surface.nodes.slice(-4);
    const shadowedRange = { start, end: shadowedSeqs[3] };
    const prices = log
      .deriveMessages()
      .slice(-4)
      .map((message: object) => ctx.tokenMeter.estimateMessage(message));
    const shadowedTokenCount = prices.reduce((sum: number, price: number) => sum + price);
    log.append('compaction/prune', { shadowedRange, shadowedSeqs, shadowedTokenCount });
    const marker = {
      id: `m${turn}`,
      role: 'user',
      content: text('[Removed.]'),
      source: { kind: 'plugin', plugin: 'bench' },
    };
    log.append('user/message', marker, {
      surfaceOp: { op: 'replace', ...shadowedRange },
      sourceEventSeqs: shadowedSeqs,
    });
  }
  const { agent } = await ctx.agents.create({ sessionId: 'long', seed: log.events, meta: { cwd } });
  ctx.tokenMeter.measure(agent.session);
  await ctx.sessions.flush(agent.session);
}

async function timeSdk(ctx: any, turn: number): Promise<number> {
  const started = performance.now();
  const plan = { from: `q${turn}`, to: `a${turn}.2`, label: 'bench', content: '[Removed.]' };
  const outcome = await ctx.get('editor').replace({ sessionId: 'long', ...plan });
  if (outcome.code) throw new Error(outcome.message);
  return performance.now() - started;
}

/** Searches the log for each event it needs, and plans twice, each time measuring and folding the whole session. */
async function timeScanning(ctx: any, turn: number, load: ImportFromHost): Promise<number> {
  const { foldSurface, adoptSessionEvent } = await load('@deepseek-ai/dsh-session');
  const session = ctx.sessions.get('long');
  const started = performance.now();
  const eventAt = (seq: number): any => session.events.find((event: any) => event.seq === seq);
  const isPrompt = (seq: number): boolean => eventAt(seq).data.source?.kind === 'user';
  const target = eventAt(session.events.findLast((event: any) => event.data.message?.id === `a${turn}.2`).seq);

  function roundOfTarget(): number[] {
    const nodes: number[] = [...session.surface.nodes];
    let start = nodes.indexOf(target.seq);
    while (!isPrompt(nodes[start] ?? 0)) start--;
    let end = start + 1;
    while (end < nodes.length && !isPrompt(nodes[end] ?? 0)) end++;
    while (eventAt(nodes[end - 1] ?? 0).type === 'user/message') end--;
    return nodes.slice(start, end);
  }

  function plan(): any[] {
    const shadowedSeqs = roundOfTarget();
    const shadowedRange = { start: shadowedSeqs[0], end: shadowedSeqs.at(-1) };
    const prices = new Map<number, number>(
      ctx.tokenMeter.measure(session).nodes.map((node: any) => [node.seq, node.tokens]),
    );
    const shadowedTokenCount = shadowedSeqs.reduce((sum, seq) => sum + (prices.get(seq) ?? 0), 0);
    const { source } = eventAt(target.seq).data.message;
    const { seq } = session;
    const pair = [
      { type: 'compaction/prune', seq, time: 0, data: { shadowedRange, shadowedSeqs, shadowedTokenCount } },
      {
        type: 'user/message',
        seq: seq + 1,
        time: 0,
        data: { id: `marker${seq}`, role: 'user', content: [{ type: 'text', text: '[Removed.]' }], source },
        surfaceOp: { op: 'replace', ...shadowedRange },
        sourceEventSeqs: [seq, ...shadowedSeqs],
      },
    ];
    foldSurface([...session.events, ...pair.map(adoptSessionEvent)]);
    return pair;
  }

  eventAt(roundOfTarget()[0] ?? 0);
  plan();
  for (const { type, data, ...intent } of plan()) session.append(type, data, intent);
  await ctx.sessions.flush(session);
  return performance.now() - started;
}

const bench: Bench = async () => {
  await using host = await startHost({ plugins: [PLUGIN], timeoutMs: 180_000 });
  await host.evaluate(createLongSession, [ROUNDS, host.workspace] as [number, string]);

  // Both work backwards from the last round, leaving out the rounds that are replaced already.
  const turns = Array.from({ length: 40 }, (_, index) => ROUNDS - index).filter((turn) => turn % 20 !== 1);
  const ours: number[] = [];
  const scanning: number[] = [];
  for (let sample = 0; sample <= SAMPLES; sample++) {
    ours.push(await host.evaluate(timeSdk, turns.shift() ?? 0));
    scanning.push(await host.evaluate(timeScanning, turns.shift() ?? 0));
  }

  const [oursFirst = Number.NaN, ...oursLater] = ours;
  const [scanningFirst = Number.NaN, ...scanningLater] = scanning;
  const against = { baselineName: 'Scanning the log', unit: 'ms' } as const;
  return [
    {
      name: 'Replace a round, 100k events',
      ours: median(oursLater),
      baseline: median(scanningLater),
      target: 0.1,
      ...against,
    },
    {
      name: 'The first one after loading, which also judges the whole log',
      ours: oursFirst,
      baseline: scanningFirst,
      ...against,
    },
  ];
};

export default bench;
