// Formats 0 and 1 store three or more consecutive deltas of a stream as one row.
import type { StoredEvent } from '../contracts/current-event.ts';
import { closed, count, type Fields, integer, listOf, number, type Shape, text } from '../contracts/shape.ts';

export interface PackedRow {
  type: string;
  seq0: number;
  time0: number;
  data: { turn: number; step: number; index: number; dt: number[] } & (
    | { texts: string[] }
    | { args: string[]; id: string; name?: string }
  );
}

function row(members: Fields, optional?: Fields): Shape {
  const data = closed({ turn: number, step: number, index: number, dt: listOf(integer), ...members }, optional);
  return closed({ type: text, seq0: count, time0: integer, data });
}

const textRow = row({ texts: listOf(text) });
const SHAPES = new Map<unknown, Shape>([
  ['text-chunks', textRow],
  ['reasoning-chunks', textRow],
  ['tool-call-chunks', row({ id: text, args: listOf(text) }, { name: text })],
]);

const DELTA_TYPES: Record<string, string> = {
  'text-chunks': 'text-delta',
  'reasoning-chunks': 'reasoning-delta',
  'tool-call-chunks': 'tool-call-delta',
};

export function isPackedType(type: unknown): boolean {
  return SHAPES.has(type);
}

export function membersOf({ data }: PackedRow): string[] {
  return 'texts' in data ? data.texts : data.args;
}

/** What is wrong with a row whose type is a packed one. */
export function packedRowProblem(value: { type?: unknown }): string | undefined {
  const problem = SHAPES.get(value.type)?.(value);
  if (problem !== undefined) return problem;
  const packed = value as PackedRow;
  return packed.data.dt.length === membersOf(packed).length - 1 ? undefined : ' needs one time gap fewer than members';
}

/** Member `position` of a row, as the `assistant/chunk` event that it stands for. */
export function memberEvent(packed: PackedRow, position: number, time: number): StoredEvent {
  const { data } = packed;
  const { turn, step, index } = data;
  const type = DELTA_TYPES[packed.type];
  const chunk =
    'texts' in data
      ? { type, index, text: data.texts[position] }
      : { type, index, id: data.id, ...('name' in data && { name: data.name }), argumentsDelta: data.args[position] };
  return { type: 'assistant/chunk', seq: packed.seq0 + position, time, data: { turn, step, chunk } };
}

export function* unpack(packed: PackedRow): Generator<StoredEvent> {
  let time = packed.time0;
  for (const position of membersOf(packed).keys()) {
    yield memberEvent(packed, position, time);
    time += packed.data.dt[position] ?? 0;
  }
}
