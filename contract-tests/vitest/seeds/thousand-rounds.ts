import { randomUUID } from 'node:crypto';
import type { StoredEvent } from '../../../sdk/contracts/current-event.ts';
import type { TestSession } from '../../harness/test-session.ts';
import { storedLogOf } from '../stored-log.ts';
import { installLog } from './install-log.ts';
import { loadLog } from './load-log.ts';
import { playRound, type SeedContext } from './seed.ts';

const ROUNDS = 1000;
/** The title and the host's context arrive in the first two, so the third is like every later one. */
const PLAYED = 3;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** The last played round as it would have been logged as round `number`. */
function repeat(round: StoredEvent[], number: number): StoredEvent[] {
  const shift = (number - PLAYED) * round.length;
  const ids = new Map<string, string>();
  const text = JSON.stringify(round)
    .replaceAll(`Question ${PLAYED}`, `Question ${number}`)
    .replaceAll(UUID, (id) => ids.get(id) ?? (ids.set(id, randomUUID()).get(id) as string));
  return JSON.parse(text, (key, value: unknown) => {
    if (key === 'turn') return number;
    if (key === 'seq') return (value as number) + shift;
    return key === 'sourceEventSeqs' ? (value as number[]).map((seq) => seq + shift) : value;
  }) as StoredEvent[];
}

/** Playing them all would take a minute, so the rest are copies of a real one. */
export async function thousandRounds({ host }: SeedContext): Promise<TestSession> {
  const original = await host.createSession();
  for (let number = 1; number <= PLAYED; number++) {
    await playRound(original, `Question ${number}`, 'An answer.');
    await host.settle();
  }
  const { header, events } = await loadLog(await storedLogOf(host, original.id));
  const ends = events.filter(({ type }) => type === 'turn/end').map(({ seq }) => seq + 1);
  const round = events.slice(ends.at(-2), ends.at(-1));
  const copies = Array.from({ length: ROUNDS - PLAYED }, (_, index) => repeat(round, PLAYED + 1 + index));
  return installLog(host, { header, events: [...events.slice(0, ends.at(-1)), ...copies.flat()] });
}
