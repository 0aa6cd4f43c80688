import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { MatcherState } from 'vitest';
import { diffShapes } from '../../recording/diff-shapes.ts';
import { normalise } from '../../recording/normalise.ts';
import { type Shape, shapeOf } from '../../recording/shape.ts';
import { describeBreaks } from '../../recording/wire-change.ts';
import type { Verdict } from './matcher.ts';
import { readLock, writeLock } from './wire-lock.ts';

const LOCK_NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u;
const PASS: Verdict = { pass: true, message: () => '' };

/** What keeps a shape from matching the lock at `path`, if anything. */
function mismatch(path: string, shape: Shape): string | undefined {
  if (!existsSync(path)) return `There is no lock at ${path}.`;
  const locked = readLock(path);
  if (typeof locked === 'string') return locked;
  const changes = diffShapes(locked, shape).map(({ message, breaks }) => `- ${message} It ${describeBreaks(breaks)}.`);
  return changes.length > 0 ? [`The shape differs from ${path}:`, ...changes].join('\n') : undefined;
}

export function toMatchWireLock(this: MatcherState, value: unknown, name: string): Verdict {
  const { task, isNot, snapshotState } = this;
  if (isNot) throw new TypeError('toMatchWireLock cannot be used with "not".');
  if (!task) throw new TypeError('toMatchWireLock works only inside a test.');
  if (value instanceof Promise || value instanceof Response)
    throw new TypeError('toMatchWireLock takes JSON. Await the value, or its .json().');
  if (typeof name !== 'string' || !LOCK_NAME.test(name)) {
    throw new TypeError('Name the lock with letters, digits, spaces, dots and dashes: the name becomes a file name.');
  }
  const path = join(dirname(task.file.filepath), '__locks__', `${name}.json`);
  const shape = shapeOf([normalise(value)]);
  const problem = mismatch(path, shape);
  if (problem === undefined) return PASS;

  const update = process.env.CI ? 'none' : snapshotState.snapshotUpdateState;
  if (update === 'none' || (update === 'new' && existsSync(path))) {
    const advice = 'To store the new shape, run "vitest run --update" outside CI and commit the file.';
    return { pass: false, message: () => `${problem}\n${advice}` };
  }
  // The shape of a run that went wrong is not worth keeping.
  task.context.onTestFinished(() => {
    if (task.result?.state === 'pass') writeLock(path, shape);
  });
  return PASS;
}
