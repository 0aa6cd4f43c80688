// Finishes an interrupted update without DSH. The stand-in for DSH's start script runs it, and so can the user.
import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { isUnfinished, readJournal } from '../state/journal.ts';
import { statePaths } from '../state/paths.ts';
import { waitUntil } from './processes.ts';
import { startSupervisor } from './start-supervisor.ts';

const stateDir = dirname(import.meta.dirname);
const say = (line: string): boolean => process.stderr.write(`dsh: ${line}\n`);

async function recover(): Promise<void> {
  const journal = readJournal(stateDir);
  if (!isUnfinished(journal)) return void say('No update is under way.');
  say('An update is unfinished. Completing or undoing it first.');

  const env = { ...process.env, DSH_HOME: journal.dshHome };
  const supervisor = startSupervisor({ stateDir, supervisor: randomUUID(), env });
  await waitUntil(() => Boolean(supervisor.exitCode) || !isUnfinished(readJournal(stateDir)), Infinity);

  const ended = readJournal(stateDir);
  for (const warning of ended?.warnings ?? []) say(warning);
  if (ended?.step !== 'done') {
    process.exitCode = 1;
    say(`The recovery failed. See ${statePaths(stateDir).updateLog}.`);
  } else {
    const next = ended.process?.nonce
      ? `DSH runs in the background and writes to ${statePaths(stateDir).dshLog}.`
      : 'Start DSH as usual.';
    say(`Outcome: ${ended.outcome}. ${next}`);
  }
}

await recover();
