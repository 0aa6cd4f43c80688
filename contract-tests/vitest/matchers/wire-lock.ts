import { readFileSync } from 'node:fs';
import { fieldsOf } from '../../../sdk/contracts/json.ts';
import { writeWhole } from '../../../sdk/tooling/write-whole.ts';
import type { Shape } from '../../recording/shape.ts';

const LOCK_FORMAT = 1;

function parse(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** The stored shape, or why there is none to be had from the file. */
export function readLock(path: string): Shape | string {
  const { lockFormat, shape } = fieldsOf(parse(readFileSync(path)));
  if (typeof lockFormat === 'number' && lockFormat > LOCK_FORMAT) {
    throw new Error(
      `${path} is in lock format ${lockFormat}, and this kit reads ${LOCK_FORMAT}. Update dsh-plugin-kit.`,
    );
  }
  const isLock = lockFormat === LOCK_FORMAT && Array.isArray(fieldsOf(shape).types);
  return isLock ? (shape as Shape) : `${path} is not a wire lock. It may hold a merge conflict.`;
}

export function writeLock(path: string, shape: Shape): void {
  writeWhole(path, `${JSON.stringify({ lockFormat: LOCK_FORMAT, shape }, null, 2)}\n`);
}
