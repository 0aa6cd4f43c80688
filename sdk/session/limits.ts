import { LogFault } from './log-fault.ts';

export const MEBIBYTE = 1024 * 1024;

export const MAX_LINE_BYTES = 64 * MEBIBYTE;

/** Each stored range costs a few bytes, but can stand for every earlier event. */
export const MAX_RANGE_MEMBERS = 50_000_000;

/** A crash tears one write, so far more lines after a bad row are no torn tail. */
export const MAX_DROPPED_LINES = 100_000;

/** Real logs shrink 5 to 50 times. */
export function maxDecompressedBytes(fileBytes: number): number {
  return 2 * MAX_LINE_BYTES + 500 * fileBytes;
}

export function limitFault(message: string, line?: number): LogFault {
  const fix = 'Check that this is a session log. If DSH wrote it, report its size to dsh-plugin-kit.';
  return new LogFault('log/limit', message, fix, line);
}
