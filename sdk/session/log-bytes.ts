import type { FileHandle } from 'node:fs/promises';
// A namespace import, because Node 20 has no Zstandard exports and must still load this file.
import * as zlib from 'node:zlib';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';
import { limitFault, maxDecompressedBytes, MEBIBYTE } from './limits.ts';
import { LogFault, RESTORE_FIX } from './log-fault.ts';
import { frameFault, frameLength, startsWithFrame } from './zstd-frames.ts';

/** Part of a log's text. Text from a complete frame is `sealed`: no crash can have left it unfinished. */
export interface Piece {
  bytes: Buffer;
  sealed: boolean;
}

export const NEWLINE = 0x0a;
const READ_BYTES = 256 * 1024;
/** Frames are joined to about this size, since most hold only a few events. */
const PIECE_BYTES = 64 * 1024;
/** A larger frame is streamed, which is slower to set up but needs no room for the whole. */
const SMALL_FRAME_BYTES = 4 * MEBIBYTE;

/** `pending` followed by more of the file. Reads grow with it, so that a huge frame is not rescanned often. */
async function readMore(file: FileHandle, pending: Buffer): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(pending.length + Math.max(READ_BYTES, pending.length));
  pending.copy(buffer);
  const { bytesRead } = await file.read(buffer, pending.length, buffer.length - pending.length, null);
  return buffer.subarray(0, pending.length + bytesRead);
}

export async function* plainPieces(file: FileHandle): AsyncGenerator<Piece> {
  let isFirst = true;
  for await (const bytes of file.createReadStream({ autoClose: false }) as AsyncIterable<Buffer>) {
    if (isFirst && startsWithFrame(bytes)) {
      throw new LogFault(
        'log/unreadable',
        'The file is compressed, but its name does not say so.',
        'Add .zstd to its name.',
      );
    }
    isFirst = false;
    yield { bytes, sealed: false };
  }
}

/** The text of a small frame, or `undefined` if it is large. */
function decodeSmallFrame(frame: Buffer, offset: number): Buffer | undefined {
  try {
    // Node's default of 16 KB for each output buffer would dwarf most frames.
    const chunkSize = Math.min(Math.max(4 * frame.length, 1024), PIECE_BYTES);
    return zlib.zstdDecompressSync(frame, { chunkSize, maxOutputLength: SMALL_FRAME_BYTES });
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined;
    throw frameFault(offset, errorMessage(thrown));
  }
}

async function* streamFrame(frame: Buffer, offset: number, sealed: boolean): AsyncGenerator<Piece> {
  const decoder = zlib.createZstdDecompress({ chunkSize: MEBIBYTE, finishFlush: zlib.constants.ZSTD_e_flush });
  try {
    for await (const bytes of decoder.end(frame) as AsyncIterable<Buffer>) yield { bytes, sealed };
  } catch (thrown) {
    // Like the host, take what a torn frame gives.
    if (sealed) throw frameFault(offset, errorMessage(thrown));
  }
}

function requireHeaderFrame(text: Buffer | undefined): void {
  if (text !== undefined && text.indexOf(NEWLINE) === text.length - 1) return;
  const fix = 'Compress the header line as a frame of its own, or keep the log uncompressed.';
  throw new LogFault('log/frame', 'The first Zstandard frame is not exactly one header line.', fix);
}

/** The text of the complete frames that `bytes` starts with. Returns how many bytes they take. */
async function* completeFrames(bytes: Buffer, offset: number): AsyncGenerator<Piece, number> {
  let texts: Buffer[] = [];
  let textBytes = 0;
  const takeTexts = (): Piece => {
    const piece = { bytes: Buffer.concat(texts, textBytes), sealed: true };
    texts = [];
    textBytes = 0;
    return piece;
  };

  let used = 0;
  try {
    for (let length; (length = frameLength(bytes.subarray(used), offset + used)) !== undefined; used += length) {
      const frame = bytes.subarray(used, used + length);
      const text = decodeSmallFrame(frame, offset + used);
      if (offset + used === 0) requireHeaderFrame(text);
      if (text) texts.push(text);
      textBytes += text?.length ?? 0;
      if (!text || textBytes >= PIECE_BYTES) yield takeTexts();
      if (!text) yield* streamFrame(frame, offset + used, true);
    }
  } catch (fault) {
    // The frames before a corrupt one are still judged.
    yield takeTexts();
    throw fault;
  }
  yield takeTexts();
  return used;
}

async function* allFrames(file: FileHandle): AsyncGenerator<Piece> {
  let pending: Buffer = Buffer.alloc(0);
  let offset = 0;
  for (let bytes; (bytes = await readMore(file, pending)).length > pending.length;) {
    if (offset === 0 && !startsWithFrame(bytes)) {
      const fix = 'If it is plain text, drop .zstd from its name.';
      throw new LogFault('log/unreadable', 'The file is named .zstd, but is not Zstandard data.', fix);
    }
    const used = yield* completeFrames(bytes, offset);
    offset += used;
    pending = bytes.subarray(used);
  }
  if (pending.length === 0) return;
  if (offset === 0) throw new LogFault('log/header', 'The file ends inside its header frame.', RESTORE_FIX);
  // The empty piece marks the tear even if the torn frame gives no text.
  yield { bytes: Buffer.alloc(0), sealed: false };
  yield* streamFrame(pending, offset, false);
}

export async function* compressedPieces(file: FileHandle): AsyncGenerator<Piece> {
  if (!('zstdDecompressSync' in zlib)) {
    throw new KitError(
      'environment',
      `Node ${process.version} cannot read Zstandard logs.`,
      'Use Node 22.19 or later.',
    );
  }
  const { size } = await file.stat();
  let textBytes = 0;
  for await (const piece of allFrames(file)) {
    textBytes += piece.bytes.length;
    if (textBytes > maxDecompressedBytes(size)) {
      const megabytes = Math.floor(maxDecompressedBytes(size) / MEBIBYTE);
      throw limitFault(`The file's ${size} bytes decompress to more than ${megabytes} MiB, like a decompression bomb.`);
    }
    yield piece;
  }
}
