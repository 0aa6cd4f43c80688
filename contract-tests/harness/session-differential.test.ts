import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  checkSession,
  checkSessions,
  readTranscript,
  type SessionHost,
  type SessionReport,
} from '../../sdk/session/index.ts';
import { sessionFolders } from '../../sdk/session/location.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { startHost, type StartedHost } from './start-host.ts';
import { recordRealLogs } from './test-support/real-session-logs.ts';
import { Dice, type Log, mutateEvents, toDamagedFile } from './test-support/session-mutations.ts';

const CASES = Number(process.env.DSH_KIT_DIFFERENTIAL_CASES ?? 300);
const SEED = Number(process.env.DSH_KIT_DIFFERENTIAL_SEED ?? 1);

/** The only rules that may fail a log which the host loads, shows, meters and resumes. docs/sessions.md says why. */
const STRICTER_RULES = new Set(['surface/tool-pairing', 'surface/empty-message', 'stream/usage', 'stream/chunk']);

interface HostVerdict {
  refusal?: string;
  surface?: number[];
  events?: number;
}

/** The host's own load, history, meter and inbox replay. */
function askHost(host: StartedHost, id: string): Promise<HostVerdict> {
  return host.evaluate(async (ctx, sessionId, load) => {
    const { Session } = await load<any>('@deepseek-ai/dsh-session');
    const { Inbox } = await load<any>('@deepseek-ai/dsh-agent');
    let stage = 'load';
    try {
      const { meta, events } = await ctx.sessionPersistence.inspect(sessionId);
      const stored = (await ctx.sessionPersistence.readFrom(sessionId, 0)).events.length;
      stage = 'history';
      const { result } = await ctx.apiProxy.sessions.history({ rpcId: 'r', payload: { sessionId } });
      if (!result.ok) throw new Error(result.error.message);
      stage = 'meter';
      const session = Session.fromRestore(sessionId, [...events], { ...meta });
      if (Number.isNaN(ctx.tokenMeter.measure(session).totalTokens)) throw new Error('NaN tokens');
      stage = 'resume';
      new Inbox(session, {});
      return { events: stored, surface: session.surface.nodes.filter((seq: number) => seq < stored) };
    } catch (thrown) {
      return { refusal: `${stage}: ${String(thrown).slice(0, 400)}` };
    }
  }, id);
}

function disagreement(ours: SessionReport, theirs: HostVerdict): string | undefined {
  const errors = ours.findings.filter((finding) => finding.severity === 'error');
  if (theirs.refusal !== undefined) {
    // A changed id or cwd leaves the log sound, but in the wrong folder.
    if (ours.findings.some((finding) => finding.rule === 'log/location')) return undefined;
    return errors.some((error) => error.refusedBy !== 'model')
      ? undefined
      : `passed what the host refuses at ${theirs.refusal}`;
  }
  const unnamed = errors.find((error) => !STRICTER_RULES.has(error.rule));
  if (unnamed) return `refused what the host accepts: ${unnamed.rule} ${unnamed.message}`;
  const isSame = ours.events === theirs.events && String(ours.surface) === String(theirs.surface);
  return isSame
    ? undefined
    : `read ${ours.events} events and [${String(ours.surface)}], the host ${JSON.stringify(theirs)}`;
}

// One store holds either compressed or plain logs, and the host recovers their tails differently.
describe.each([
  { compression: 'zstd', file: 'session.jsonl.zstd', seed: SEED },
  { compression: 'none', file: 'session.jsonl', seed: -SEED },
])('a store with compression $compression', ({ compression, file, seed }) => {
  const cases = CASES / 2;
  const store = createScratch('differential');
  let host: StartedHost;
  let logs: Log[];
  let sessionHost: SessionHost;
  let packRows: (events: object[]) => object[];

  beforeAll(async () => {
    const config = { root: store.path, compression };
    host = await startHost({ plugins: [], patch: [{ id: 'session-persistence-jsonl', config }] });
    logs = await recordRealLogs(host);
    const known = createRequire(join(host.runtime.packageDir, 'package.json'))('@deepseek-ai/dsh-session');
    sessionHost = { format: 0, eventTypes: known.KNOWN_SESSION_EVENT_TYPES, readsRanges: false };
    packRows = known.packChunkRuns;
  });
  afterAll(async () => {
    await host?.close();
    store[Symbol.dispose]();
  });

  test('what the host writes has no finding, with or without its own event list', async () => {
    const types = new Set(logs.flatMap((log) => log.events.map((event) => event.type)));
    expect([...types]).toEqual(
      expect.arrayContaining(['llm/retry', 'todo/write', 'compaction/summary', 'session/end-seed']),
    );
    for (const options of [{}, { host: sessionHost }]) {
      const reports = await checkSessions(store.path, options);
      expect(reports.map((report) => report.findings)).toEqual([[], [], [], []]);
    }
  });

  test(
    `our verdict is the host's on ${cases} mutated logs`,
    { timeout: 180_000 + cases * 500 },
    async ({ annotate }) => {
      // Each history request lists the whole store, so it holds one log at a time.
      for (const { header } of logs) rmSync(join(store.path, ...sessionFolders(header)), { recursive: true });
      const rolls = await fc.sample(fc.noBias(fc.array(fc.nat(), { minLength: 97, maxLength: 97 })), {
        seed,
        numRuns: cases,
      });
      const disagreements: string[] = [];
      const tally: Record<string, number> = { refused: 0, accepted: 0 };

      for (const [index, dice] of rolls.map((numbers) => new Dice(numbers)).entries()) {
        const log = structuredClone(dice.pick(logs));
        const id = (log.header.id = `mutant-${index}`);
        mutateEvents(log, dice);
        const path = join(store.path, ...sessionFolders(log.header), file);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, toDamagedFile(log.header, packRows(log.events), compression === 'zstd', dice));

        const [ours, theirs] = await Promise.all([checkSession(path, { host: sessionHost }), askHost(host, id)]);
        const problem = disagreement(ours, theirs);
        if (problem !== undefined) disagreements.push(`case ${index}: ${problem}`);
        const stricterRule = ours.findings.find((finding) => finding.severity === 'error')?.rule;
        const outcome = theirs.refusal === undefined ? (stricterRule ?? 'accepted') : 'refused';
        tally[outcome] = (tally[outcome] ?? 0) + 1;
        rmSync(dirname(path), { recursive: true });
      }

      await annotate(JSON.stringify(tally));
      expect(disagreements).toEqual([]);
      expect(Math.min(tally.refused!, tally.accepted!)).toBeGreaterThan(cases / 4);
    },
  );

  test("the cards derived from the log are those of the host's own presenters", async () => {
    const session = await host.createSession();
    const calls = {
      write: { file_path: 'cards.txt', content: 'one\n' },
      read: { file_path: 'cards.txt' },
      edit: { file_path: 'cards.txt', old_string: 'one', new_string: 'two' },
      grep: { pattern: 'two' },
      glob: { pattern: 'cards.*' },
      bash: { command: 'echo hi; exit 3', description: 'Fail' },
    };
    session.script(...Object.entries(calls).map(([name, input]) => ({ toolCalls: [{ name, arguments: input }] })));
    await session.prompt('Use each tool');
    await host.settle();

    const results = (await session.history()).filter(({ event }) => event.type === 'tool/result');
    const path = join(store.path, ...sessionFolders({ id: session.id, cwd: host.workspace }), file);
    const cards = (await readTranscript(path)).entries.flatMap((entry) => entry.tool?.view ?? []);
    expect(cards.map((view) => view.card)).toEqual(['diff', 'read', 'diff', 'search', 'search', 'terminal']);
    expect(cards).toEqual(results.map((entry: any) => entry.view.view));
  });
});
