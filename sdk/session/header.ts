import { win32 } from 'node:path';
import { isKnownFormat, NEWEST_FORMAT, SINCE } from '../contracts/formats.ts';
import { fieldsOf, quote } from '../contracts/json.ts';
import type { LegacySessionHeader, SessionHeader } from '../contracts/schemas/header.ts';
import { anything, closed, count, flag, name, oneOf, open, satisfying, text } from '../contracts/shape.ts';
import { parseLine, syntaxProblem } from './json-line.ts';
import { LogFault, RESTORE_FIX } from './log-fault.ts';

/** A log's first line, as stored. */
export type StoredHeader = SessionHeader | LegacySessionHeader;

// Windows' test also admits POSIX paths, so a log from either system can be checked on the other.
const absolutePath = satisfying((path) => typeof path === 'string' && win32.isAbsolute(path), 'an absolute path');
const retired = satisfying(() => false, 'absent');
const required = { type: anything, version: anything, id: name, createdAt: count, delegationDepth: count };
const optional = { cwd: absolutePath, parentSession: text, origin: oneOf('subagent'), agentPreset: text };

const legacyHeader = open(required, { ...optional, seedLength: count, sandboxMode: retired, approvalPolicy: retired });
const seededHeader = closed({ ...required, isSeeded: flag }, optional);
// Format 4 gains origins without a new number.
const newestHeader = closed({ ...required, isSeeded: flag }, { ...optional, origin: name });

/** Keys that a format 0 or 1 host overlooks, and that the migration does not. */
export const exactLegacyHeader = closed(required, { ...optional, seedLength: count });

export function snapshotFault(sign: string, line: number): LogFault {
  const fix = 'Restore it first: fill in the {{…}} placeholders, and give each row its seq and time.';
  return new LogFault('log/snapshot', `This is a test snapshot, not a log that a host can load: ${sign}.`, fix, line);
}

function notALog(line: string): LogFault {
  if (line.startsWith('\uFEFF')) {
    const message = 'The file starts with a byte-order mark, which the host refuses.';
    return new LogFault('log/header', message, 'Save it as UTF-8 without a byte-order mark.', 1);
  }
  if (line.includes('\0')) {
    const message = 'This is not a session log: it is binary data, or text in UTF-16.';
    return new LogFault('log/unreadable', message, 'Name a session*.jsonl or .jsonl.zstd file, in UTF-8.', 1);
  }
  const problem = line.startsWith('{"type":"session"') ? syntaxProblem(line) : undefined;
  if (problem !== undefined) {
    return new LogFault('log/header', `The header is not JSON: ${problem}.`, RESTORE_FIX, 1);
  }
  const found = line.trim() === '' ? 'is blank' : `is ${quote(line.slice(0, 100))}`;
  const message = `This is not a session log: its first line ${found}, not a {"type":"session"} header.`;
  return new LogFault('log/unreadable', message, 'Name a session*.jsonl or .jsonl.zstd file, or a folder of them.', 1);
}

export function parseHeader(line: string): StoredHeader {
  const header = fieldsOf(parseLine(line));
  if (header.type !== 'session') throw notALog(line);
  const { version } = header;
  if (typeof version !== 'number') {
    throw new LogFault('log/header', `The header's version must be a number, not ${quote(version)}.`, RESTORE_FIX, 1);
  }
  if (!isKnownFormat(version)) {
    const message = `The log is in format ${quote(version)}, and this kit reads formats 0 to ${NEWEST_FORMAT}.`;
    throw new LogFault('log/format', message, 'Update dsh-plugin-kit.', 1);
  }
  if (header.cwd === '{{cwd}}') throw snapshotFault('its cwd is the placeholder {{cwd}}', 1);

  const modernHeader = version === NEWEST_FORMAT ? newestHeader : seededHeader;
  const problem = (version < SINCE.embeddedStreams ? legacyHeader : modernHeader)(header);
  if (problem !== undefined) throw new LogFault('log/header', `The header${problem}.`, RESTORE_FIX, 1);
  return header as StoredHeader;
}

/** A header in the terms of format 4. `version` still tells the stored format. */
export function toCurrentHeader(header: StoredHeader): SessionHeader {
  if ('isSeeded' in header) return header;
  const { seedLength, ...rest } = header;
  return { ...rest, isSeeded: seedLength !== undefined };
}
