// A stand-in for the services of hosts from 0.1.3 on. It follows packages/api/session-controller/src/index.ts and
// packages/core/agent-loop/src/agent.ts@eb0a43c, inbox.ts and packages/llm/token-meter/src/index.ts@3cbe0fb, and
// packages/session/session-format-v3-to-v4/src/codec.ts@01f8ec7. Its packages are laid out as in a source checkout,
// where each sees only its own dependencies: those of the manifests @eb0a43c.
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { type StandInSession, standInSessionPackage } from './stand-in-session.ts';

const MODEL = { provider: 'deepseek-official', model: 'logged-model' };
const textBlocks = (text: string) => [{ type: 'text', text }];

/** Makes a dependency of the package in `root`, with these objects as its exports, and gives its folder. */
function installPackage(root: string, name: string, exports: object = {}) {
  const key = `standIn${randomUUID().replaceAll('-', '')}`;
  Object.assign(globalThis, { [key]: exports });
  const folder = join(dirname(root), name);
  const scope = join(root, 'node_modules', '@deepseek-ai');
  for (const path of [folder, scope]) mkdirSync(path, { recursive: true });
  symlinkSync(folder, join(scope, name), 'junction');
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', exports: './index.js' }));
  writeFileSync(join(folder, 'index.js'), `export const { ${Object.keys(exports).join(', ')} } = globalThis.${key};`);
  return folder;
}

/** Logs a turn as the loop of this format does. With `changesState`, the system prompt and tools change inside it. */
function logTurn(session: StandInSession, turn: number, changesState = false) {
  const format = session.header.version;
  const append = { surfaceOp: 'append' };
  const system = (step: number, text: string) => {
    const source =
      format < 4 ? { kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt' } : { kind: 'system-prompt' };
    const message = { id: text, role: 'system', content: textBlocks(text), source };
    if (format >= 3) session.append('system/message', { turn, step, message }, append);
  };
  const reply = (step: number, id: string) => {
    const message = { id, role: 'assistant', content: textBlocks(id), source: { kind: 'model', ...MODEL } };
    session.append('assistant/message', { turn, step, message, stream: [] }, append);
    session.append('step/end', { turn, step });
  };

  session.append('turn/start', { turn });
  session.append('step/start', { turn, step: 1 });
  if (turn === 1) system(1, 'head');
  const source = { kind: 'user', rpcId: `r${turn}`, clientTimeZone: 'Asia/Shanghai' };
  session.append('user/message', { id: `Q${turn}`, role: 'user', content: textBlocks(`Q${turn}`), source }, append);
  if (turn === 1) session.append('request/header', { header: { config: MODEL }, reason: 'initial' });
  reply(1, `A${turn}`);
  if (changesState) {
    session.append('step/start', { turn, step: 2 });
    system(2, 'system');
    const content = [{ type: 'tool-removal', toolName: 'bash' }];
    const message = { id: 'developer', role: 'developer', content, source: { kind: 'tool-registry' } };
    if (format >= 4) session.append('developer/message', { turn, step: 2, message }, append);
    reply(2, `B${turn}`);
  }
  session.append('turn/end', { turn, reason: { kind: 'completed' } });
}

function standInAgent(session: StandInSession) {
  const nextTurn: any[] = [];
  const splice = (target: string, start: number, message: unknown) => {
    session.append('agent/inbox/spliced', { target, start, inserted: [message] });
    if (target === 'next-turn') nextTurn.splice(start, 0, message);
  };
  return {
    session,
    status: 'idle',
    inbox: { nextTurn, remove: () => false },
    followup: (message: unknown) => splice('next-turn', nextTurn.length, message),
    inject: (message: unknown) => splice('next-step', 0, message),
    cancel: vi.fn(),
    whenIdle: () => new Promise(() => {}),
    runMaintenance: (job: (signal: AbortSignal) => unknown) => job(new AbortController().signal),
  };
}

/** A host with one stored session `s` of two rounds. Its storage package and its nearest session package can be broken. */
export function standInHost(
  format: number,
  { hasBatchAppend = false, hasStorage = format >= 4, runsAnotherCopy = false } = {},
) {
  const root = mkdtempSync(join(tmpdir(), 'stand-in-'));
  const entry = process.argv[1]!;
  const base = installPackage(join(root, 'cli'), 'dsh-base');
  process.argv[1] = join(root, 'cli', 'bin.js');
  writeFileSync(process.argv[1], '');
  onTestFinished(() => {
    process.argv[1] = entry;
    rmSync(root, { recursive: true });
  });

  const sessionPackage = standInSessionPackage(format, hasBatchAppend);
  installPackage(base, 'dsh-session', runsAnotherCopy ? standInSessionPackage(format, false) : sessionPackage);
  const storage = {
    releasedV4SessionFormatCodec: {
      encodeEvent: vi.fn(({ data }) => {
        if (data.source?.kind === 'plugin') throw new Error('format v4 message requires a producer-owned source kind');
      }),
    },
    assertReleasedV4Relationships: vi.fn(),
  };
  const writer = installPackage(base, 'dsh-session-persistence-jsonl');
  if (hasStorage) installPackage(writer, 'dsh-session-format-v3-to-v4', storage);

  const session = sessionPackage.Session.create('s');
  logTurn(session, 1);
  logTurn(session, 2, true);
  const agent = standInAgent(session);
  const agents = new Map<string, unknown>();
  const sessions = new sessionPackage.SessionStore();
  const services: Record<string, any> = {
    sessions,
    agents: {
      get: (id: string) => agents.get(id),
      create: vi.fn(({ seed }) =>
        Promise.resolve({ agent: { session: { seq: seed.length } }, dispose: () => Promise.resolve() }),
      ),
    },
    sessionController: {
      inspect: (id: string) =>
        id === 's'
          ? Promise.resolve({ meta: session.header, events: session.snapshotEvents() })
          : Promise.reject(new Error(`session "${id}" not found`)),
      resolveAgent: vi.fn((id: string) => {
        agents.set(id, agent);
        sessions.live.set(id, session);
        return Promise.resolve({ agent });
      }),
      fork: vi.fn(() => Promise.resolve({ sessionId: 'forked' })),
    },
    tokenMeter: {
      measure: () => ({ nodes: session.surface.nodes.map((seq) => ({ seq, tokens: 1000, heuristicTokens: 9 })) }),
    },
    sessionProjections: { stateOf: vi.fn((): object => ({ pending: null })) },
    llm: {
      resolveModelInfo: (_provider: string, model: string) =>
        Promise.resolve({ inputModalities: model === 'picked-model' ? ['text', 'image'] : ['text'] }),
    },
    attachments: {
      readImage: vi.fn(() => Promise.resolve({})),
      async *readFileStream({ name }: { name: string }) {
        if (name === 'gone.pdf') throw new Error('ENOENT');
        yield await Promise.resolve(new Uint8Array(1));
      },
    },
  };
  return { ctx: { get: (name: string) => services[name] }, services, session, agent, storage };
}
