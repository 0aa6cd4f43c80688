import { fieldsOf, isRecord } from '../../sdk/contracts/json.ts';
import { diffShapes } from './diff-shapes.ts';
import { diffValues } from './diff-values.ts';
import { partFile } from './recording-files.ts';
import type { Recording, ScenarioRecord } from './recording.ts';
import { shapeOf } from './shape.ts';
import { samplesOf, type Sample } from './subjects.ts';
import type { Party, WireChange } from './wire-change.ts';

export interface FixtureChange extends WireChange {
  /** Such as `event tool/result`, `routes` or `API surface`. */
  subject: string;
}

export interface RecordingDiff {
  changes: FixtureChange[];
  /** What only one side has, such as `bash` or `API surface`. It was not compared, so it has not passed. */
  notCompared: string[];
}

interface PairedScenario extends RecordingDiff {
  left: ScenarioRecord;
  right: ScenarioRecord;
}

const SURFACE = 'API surface';
/** An adapter's own notes, which the host takes with or without. */
const NEVER_REQUIRED = /\.(replayState|usage)\b/;

/** Two records cut down to the keys that both have, and the keys that only one has. */
function pairUp<Value extends object>(left: Value, right: Value): { left: Value; right: Value; lone: string[] } {
  const isShared = (key: string): boolean => Object.hasOwn(left, key) && Object.hasOwn(right, key);
  const shared = (side: Value): Value =>
    Object.fromEntries(Object.entries(side).filter(([key]) => isShared(key))) as Value;
  const lone = Object.keys({ ...left, ...right }).filter((key) => !isShared(key));
  return { left: shared(left), right: shared(right), lone };
}

function diffSubject(subject: string, before: Sample[] = [], after: Sample[] = []): FixtureChange[] {
  const isWritten = before[0]?.isWritten ?? false;
  if (before.length === 0) return [{ subject, path: '', kind: 'added', message: 'It is new.', breaks: [] }];
  const gone: WireChange = { path: '', kind: 'removed', message: 'It no longer occurs.', breaks: ['reader'] };
  const shape = (samples: Sample[]): ReturnType<typeof shapeOf> => shapeOf(samples.map(({ value }) => value));
  return (after.length === 0 ? [gone] : diffShapes(shape(before), shape(after))).map((change) => {
    const canBreak = (party: Party): boolean => party === 'reader' || (isWritten && !NEVER_REQUIRED.test(change.path));
    return { subject, ...change, breaks: change.breaks.filter(canBreak) };
  });
}

function diffSubjects(before: ScenarioRecord[], after: ScenarioRecord[]): FixtureChange[] {
  const bySubject = (records: ScenarioRecord[]): Record<string, Sample[]> => {
    const groups: Record<string, Sample[]> = {};
    for (const sample of records.flatMap(samplesOf)) (groups[sample.subject] ??= []).push(sample);
    return groups;
  };
  const [old, now] = [bySubject(before), bySubject(after)];
  const subjects = Object.keys({ ...old, ...now }).toSorted();
  return subjects.flatMap((subject) => diffSubject(subject, old[subject], now[subject]));
}

/** Code relies on a fact or a name as it is, so anything but an addition breaks it. */
function diffFacts(subject: string, before: unknown, after: unknown, ...breaks: Party[]): FixtureChange[] {
  return diffValues(before, after).map((change) => ({
    subject,
    ...change,
    breaks: change.kind === 'added' ? [] : breaks,
  }));
}

/** Turns each list of names or rows into a record, so that one insertion does not shift all that follows. */
function keyedByName(value: unknown): unknown {
  if (Array.isArray(value)) {
    return Object.fromEntries(value.map((item) => [String(fieldsOf(item).id ?? item), keyedByName(item)]));
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, keyedByName(field)]));
}

function diffSurfaces(before: unknown, after: unknown): FixtureChange[] {
  const names = (surface: unknown): unknown => keyedByName({ ...fieldsOf(surface), version: undefined });
  return diffFacts(SURFACE, names(before), names(after), 'reader');
}

function pairScenario(name: string, before: ScenarioRecord = {}, after: ScenarioRecord = {}): PairedScenario {
  const { left, right, lone } = pairUp(before, after);
  const facts = pairUp(left.facts ?? {}, right.facts ?? {});
  // A plugin serves routes as well as calling them. It only reads what the model is sent.
  const breaks: Party[] = name === 'routes' ? ['reader', 'writer'] : ['reader'];
  return {
    left,
    right,
    changes: diffFacts(name, facts.left, facts.right, ...breaks),
    notCompared: [...lone, ...facts.lone].map((part) => `${part} of ${name}`),
  };
}

/** Compares shapes, facts and API surfaces. Content, such as a seq or a text, differs between any two hosts. */
export function diffRecordings(before: Recording, after: Recording): RecordingDiff {
  const { left, right, lone } = pairUp(before.scenarios, after.scenarios);
  const pairs = Object.keys(left).map((name) => pairScenario(name, left[name], right[name]));
  const shapeChanges = diffSubjects(
    pairs.map((pair) => pair.left),
    pairs.map((pair) => pair.right),
  );
  const changes = [...shapeChanges, ...pairs.flatMap((pair) => pair.changes)];
  const notCompared = [...lone, ...pairs.flatMap((pair) => pair.notCompared)];
  if (!before.surface || !after.surface) return { changes, notCompared: [...notCompared, SURFACE] };
  return { changes: [...changes, ...diffSurfaces(before.surface, after.surface)], notCompared };
}

/** A host must also repeat the content of its own lock. One event more shifts the rest, so each file gives one change. */
export function diffContent(lock: Recording, fresh: Recording): FixtureChange[] {
  return Object.keys(pairUp(lock.scenarios, fresh.scenarios).left).flatMap((name) =>
    (['log', 'views', 'requests'] as const).flatMap((part) => {
      const [first] = diffValues(lock.scenarios[name]?.[part], fresh.scenarios[name]?.[part]);
      return first ? { subject: partFile(name, part, lock.sessionFormat), ...first } : [];
    }),
  );
}
