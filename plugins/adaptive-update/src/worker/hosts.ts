// The worker's end of the control channel.
import { readdirSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { type Cause, UpdateError } from '../state/cause.ts';
import type { Control, HostRecord } from '../state/control.ts';
import { exists } from '../state/durable.ts';
import { readStored } from '../state/stored.ts';
import { isAlive, waitUntil } from './processes.ts';
import type { Update } from './update.ts';

const ANSWER_TIMEOUT_MS = 5 * 60_000;
/** A plugin that reloads is away for a moment. */
const CHECK_IN_TIMEOUT_MS = 15_000;

type Answer<Name extends keyof Control> = Awaited<ReturnType<Control[Name]>>;

export async function askHost<Name extends keyof Control>(
  { port, token }: HostRecord,
  name: Name,
  args: Parameters<Control[Name]> | [] = [],
  timeoutMs = ANSWER_TIMEOUT_MS,
): Promise<Answer<Name>> {
  const signal = AbortSignal.timeout(timeoutMs);
  // Without the global agent, which may be set to use a proxy.
  const options = { host: '127.0.0.1', port, path: `/${name}`, method: 'POST', agent: false, signal };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request({ ...options, headers: { authorization: token } }, resolve)
      .on('error', reject)
      .end(JSON.stringify(args));
  });
  const { value, cause } = (await json(response)) as { value: Answer<Name>; cause?: Cause };
  if (cause) throw new UpdateError(cause.code, cause.message);
  return value;
}

/** The DSH processes of this installation that have opened a control port. */
export function checkedInHosts({ paths }: Update): HostRecord[] {
  const files = exists(paths.hosts) ? readdirSync(paths.hosts).filter((name) => name.endsWith('.json')) : [];
  return files
    .flatMap((name) => readStored<HostRecord>(join(paths.hosts, name)) ?? [])
    .filter(({ pid }) => isAlive(pid));
}

/** Those that answer. A record that a crash left behind may name a process id that is now someone else's. */
export async function answeringHosts(update: Update): Promise<HostRecord[]> {
  const hosts = checkedInHosts(update);
  const answers = await Promise.all(hosts.map((host) => askHost(host, 'ping', [], 5000).catch(() => false)));
  return hosts.filter((_, index) => answers[index] === true);
}

export function startingHost(update: Update): HostRecord | undefined {
  return checkedInHosts(update).find(({ pid }) => pid === update.journal.process?.pid);
}

/** Asks the DSH that started the update. Another one may have another environment, so it cannot stand in. */
export async function askStartingHost<Name extends keyof Control>(update: Update, name: Name): Promise<Answer<Name>> {
  const pid = update.journal.process?.pid;
  await waitUntil(() => pid === undefined || !isAlive(pid) || startingHost(update) !== undefined, CHECK_IN_TIMEOUT_MS);
  const host = startingHost(update);
  if (!host) throw new UpdateError('interrupted', 'DSH was closed, or the plugin disabled, during the update.');
  return askHost(host, name);
}
