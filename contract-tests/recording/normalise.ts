import { isRecord } from '../../sdk/contracts/json.ts';

export interface NormaliseOptions {
  /** Text that differs between runs, with what stands for it: `{ [host.workspace]: '/workspace' }`. */
  replace?: Record<string, string>;
}

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const LOOPBACK_PORT = /(?<=\/\/(?:127\.0\.0\.1|localhost):)\d+/g;
/** `dt` holds the gaps between the chunks of a stream. */
const CLOCK_KEY = /^(time0?|dt|\w+edAt|(duration|elapsed|delay)Ms)$/;

function stopClock(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(stopClock);
  return typeof value === 'number' ? 0 : value;
}

/** A copy of a JSON value with each string, but no key, passed through `change`. */
export function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, mapStrings(field, change)]));
}

/**
 * A JSON copy without what differs between two runs. Clocks and loopback ports become 0. UUIDs are numbered in the
 * order they appear, so equal ids stay equal. Every field keeps its type.
 *
 * @example
 * const stable = normalise(await session.history(), { replace: { [host.workspace]: '/workspace' } });
 */
export function normalise(value: unknown, { replace = {} }: NormaliseOptions = {}): unknown {
  const ids = new Map<string, string>();
  const numberId = (id: string): string => {
    const numbered = ids.get(id) ?? `00000000-0000-4000-8000-${String(ids.size + 1).padStart(12, '0')}`;
    ids.set(id, numbered);
    return numbered;
  };
  // Longest first, so that a folder wins over the one that holds it.
  const replacements = Object.entries(replace).toSorted(([left], [right]) => right.length - left.length);
  const steady = (text: string): string =>
    replacements
      .reduce((result, [varying, fixed]) => result.replaceAll(varying, () => fixed), text)
      .replaceAll(UUID, numberId)
      .replaceAll(LOOPBACK_PORT, '0');

  const json = JSON.stringify(value, (key, field: unknown) => (CLOCK_KEY.test(key) ? stopClock(field) : field));
  return mapStrings(JSON.parse(json ?? 'null'), steady);
}
