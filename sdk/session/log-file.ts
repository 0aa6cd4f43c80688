import { open, stat } from 'node:fs/promises';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';
import type { SessionFinding } from '../contracts/rules/finding.ts';
import { parseHeader, type StoredHeader } from './header.ts';
import { limitFault, MAX_LINE_BYTES, MEBIBYTE } from './limits.ts';
import { compressedPieces, NEWLINE, type Piece, plainPieces } from './log-bytes.ts';
import { LogFault, RESTORE_FIX } from './log-fault.ts';
import { type DecodeOptions, type Row, RowDecoder } from './row-decoder.ts';

export function isCompressed(path: string): boolean {
  return /\.zstd?$/i.test(path);
}

async function* readPieces(path: string): AsyncGenerator<Piece> {
  try {
    // Opening a named pipe would wait for a writer.
    if (!(await stat(path)).isFile()) throw new Error('it is not a file');
    const file = await open(path);
    try {
      yield* isCompressed(path) ? compressedPieces(file) : plainPieces(file);
    } finally {
      await file.close();
    }
  } catch (thrown) {
    if (thrown instanceof KitError) throw thrown;
    throw new LogFault(
      'log/unreadable',
      `The log cannot be read: ${errorMessage(thrown)}.`,
      'Check its path and permissions.',
    );
  }
}

/** One pass over a log. It holds a piece of the file at a time, and throws a {@link LogFault} at damage. */
export class LogFile {
  readonly #path: string;
  readonly #options: DecodeOptions;
  header: StoredHeader | undefined;
  #decoder: RowDecoder | undefined;
  #tornTail: SessionFinding | undefined;
  /** The number of complete lines so far. */
  line = 0;
  #unfinished: Buffer[] = [];
  #unfinishedBytes = 0;

  constructor(path: string, options: DecodeOptions = {}) {
    this.#path = path;
    this.#options = options;
  }

  /** What the pass found that did not stop it. */
  get findings(): SessionFinding[] {
    return [...(this.#decoder?.findings ?? []), ...(this.#tornTail ? [this.#tornTail] : [])];
  }

  /** Yields a batch for each piece, since an await for each row would cost more than the row. `header` is set first. */
  async *batches(): AsyncGenerator<Iterable<Row>> {
    let wasSealed = false;
    let isTorn = false;
    for await (const { bytes, sealed } of readPieces(this.#path)) {
      if (wasSealed && !sealed) {
        this.#requireWholeLine();
        isTorn = true;
      }
      wasSealed = sealed;
      const lines = this.#completeLines(bytes);
      if (!this.#decoder && lines.length > 0) this.#readHeader(lines.shift() ?? '');
      if (this.#decoder) yield this.#rows(this.#decoder, lines, sealed);
    }
    if (wasSealed) this.#requireWholeLine();
    if (!this.header) this.#failWithoutHeader();
    this.#noteTail(isTorn);
  }

  #completeLines(bytes: Buffer): string[] {
    const firstEnd = bytes.indexOf(NEWLINE);
    if (this.#unfinishedBytes + (firstEnd === -1 ? bytes.length : firstEnd) > MAX_LINE_BYTES) {
      const line = this.line + 1;
      throw limitFault(`Line ${line} is longer than the limit of ${MAX_LINE_BYTES / MEBIBYTE} MiB.`, line);
    }
    if (firstEnd === -1) {
      this.#unfinished.push(bytes);
      this.#unfinishedBytes += bytes.length;
      return [];
    }
    const lastEnd = bytes.lastIndexOf(NEWLINE);
    const whole = bytes.subarray(0, lastEnd);
    const text = (this.#unfinishedBytes === 0 ? whole : Buffer.concat([...this.#unfinished, whole])).toString();
    this.#unfinished = [bytes.subarray(lastEnd + 1)];
    this.#unfinishedBytes = bytes.length - lastEnd - 1;
    return text.split('\n');
  }

  #readHeader(text: string): void {
    this.line = 1;
    this.header = parseHeader(text);
    this.#decoder = new RowDecoder(this.header, this.#options);
  }

  *#rows(decoder: RowDecoder, lines: string[], sealed: boolean): Generator<Row> {
    for (const text of lines) {
      const row = decoder.decode(text, ++this.line, sealed);
      if (row) yield row;
    }
  }

  #requireWholeLine(): void {
    if (this.#unfinishedBytes === 0) return;
    throw new LogFault(
      'log/frame',
      'The last complete Zstandard frame ends inside a line.',
      RESTORE_FIX,
      this.line + 1,
    );
  }

  #failWithoutHeader(): never {
    if (this.#unfinishedBytes === 0) {
      throw new LogFault(
        'log/unreadable',
        'The file is empty.',
        'Restore the log from a backup, or delete its folder.',
      );
    }
    const text = Buffer.concat(this.#unfinished).toString();
    if (text.includes('}\r{')) {
      throw new LogFault(
        'log/header',
        'The lines end in bare carriage returns.',
        'Save the file with LF line endings.',
        1,
      );
    }
    parseHeader(text);
    throw new LogFault('log/header', 'The header line does not end in a newline.', 'Add the newline.', 1);
  }

  #noteTail(isTorn: boolean): void {
    const badRow = this.#decoder?.badRow;
    if (!badRow && !isTorn && this.#unfinishedBytes === 0) return;
    const line = badRow?.line ?? this.line + 1;
    const cause = isTorn ? 'The last Zstandard frame is cut short' : `Line ${line} does not end in a newline`;
    this.#tornTail = {
      rule: 'log/torn-tail',
      severity: 'warning',
      line,
      message: `${badRow ? `Line ${line} ${badRow.problem}` : cause}. The host drops everything from line ${line} on.`,
      fix: 'None is needed after a crash, or while the host is writing. If the file was edited, mend that line.',
    };
  }
}
