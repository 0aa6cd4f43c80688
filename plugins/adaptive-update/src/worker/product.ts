// Starts, watches and stops DSH itself.
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { causeOf, UpdateError } from '../state/cause.ts';
import type { HostRecord } from '../state/control.ts';
import { answeringHosts, askHost, checkedInHosts } from './hosts.ts';
import { endGroup, isAlive, signalProcess, waitUntil } from './processes.ts';
import { type LaunchRequest, spawnDsh } from './spawn-dsh.ts';
import type { Update } from './update.ts';

/** DSH gives itself five seconds to shut down. */
export const EXIT_TIMEOUT_MS = 15_000;
const KEPT_LOG_CHARACTERS = 4000;

/** The supervisor does it if it can: a worker that died just after starting DSH would take the process id along. */
function spawnThroughSupervisor(update: Update, request: LaunchRequest): Promise<{ pid?: number }> {
  return new Promise((resolve) => {
    const spawnHere = (): void => resolve(spawnDsh(update, request));
    if (!process.connected) return spawnHere();
    process.once('disconnect', spawnHere).once('message', (answer: { pid?: number }) => {
      process.off('disconnect', spawnHere);
      resolve(answer);
    });
    process.send?.(request, undefined, undefined, () => undefined);
  });
}

export async function launchProduct(update: Update, configured: string[] | undefined): Promise<void> {
  const { execPath, execArgv, entry, args, cwd } = update.journal.launch;
  const command = configured ?? [execPath, ...execArgv, entry, ...args];
  const nonce = randomUUID();
  const { pid } = await spawnThroughSupervisor(update, { command, cwd, nonce });
  if (pid === undefined) throw new UpdateError('launch-failed', `Cannot run "${command.join(' ')}".`);
  update.journal.process = { pid, nonce };
}

export function isProductAlive({ journal }: Update): boolean {
  return journal.process !== undefined && isAlive(journal.process.pid);
}

export async function launchFailure(update: Update, what: string): Promise<UpdateError> {
  const output = await readFile(update.paths.dshLog, 'utf8').catch(() => '');
  return new UpdateError('launch-failed', `${what}\n${output.slice(-KEPT_LOG_CHARACTERS)}`.trim());
}

/** The process that this update launched, once its plugin has checked in with the nonce. */
export async function launchedHost(update: Update): Promise<HostRecord> {
  const { process: launched, settings } = update.journal;
  const find = (): HostRecord | undefined =>
    checkedInHosts(update).find(({ nonce }) => nonce && nonce === launched?.nonce);
  await waitUntil(() => !isProductAlive(update) || find() !== undefined, settings.readyTimeoutMs);
  const host = find();
  if (host) return host;
  const late = `DSH did not load this plugin from the checkout within ${settings.readyTimeoutMs / 1000} s.`;
  throw await launchFailure(update, isProductAlive(update) ? late : 'DSH exited.');
}

/** Turns any failure of a question to the launched DSH into a failed launch, with the end of its output. */
export async function asLaunchCheck<Value>(update: Update, question: Promise<Value>): Promise<Value> {
  try {
    return await question;
  } catch (error) {
    // A failing boot drops its connections first and prints the reason last.
    const exited = await waitUntil(() => !isProductAlive(update), 1000);
    throw await launchFailure(update, exited ? 'DSH exited.' : `DSH is not ready: ${causeOf(error).message}`);
  }
}

export async function awaitBoot(update: Update): Promise<void> {
  const { checkout, settings, baseline } = update.journal;
  const booting = askHost(await launchedHost(update), 'booted', [baseline.inactivePlugins], settings.readyTimeoutMs);
  const booted = await asLaunchCheck(update, booting);
  if (booted.checkout !== checkout) throw await launchFailure(update, `DSH started from ${booted.checkout}.`);
}

export async function killIfStillAlive(pid: number): Promise<void> {
  if (await waitUntil(() => !isAlive(pid), EXIT_TIMEOUT_MS)) return;
  signalProcess(pid, 'SIGKILL');
  if (!(await waitUntil(() => !isAlive(pid), EXIT_TIMEOUT_MS))) throw new Error(`Process ${pid} will not end.`);
}

/** Stops the DSH that the journal names, and any that proves over its control port to be this installation's. */
export async function stopProduct(update: Update): Promise<void> {
  const hosts = await answeringHosts(update);
  // DSH may close the connection before it answers.
  await Promise.all(hosts.map((host) => askHost(host, 'stop', [], EXIT_TIMEOUT_MS).catch(() => undefined)));
  await Promise.all(hosts.map(({ pid }) => killIfStillAlive(pid)));

  const known = update.journal.process;
  if (!known) return;
  if (known.nonce) await endGroup(known.pid, isAlive(known.pid) ? EXIT_TIMEOUT_MS : 100);
  else if (isAlive(known.pid)) signalProcess(known.pid, 'SIGTERM');
  await killIfStillAlive(known.pid);
  update.journal.process = undefined;
}
