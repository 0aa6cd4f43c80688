import type { FileHandle } from 'node:fs/promises';
// A namespace import, because Node 20 has no Zstandard exports and must still load this file.
import * as zlib from 'node:zlib';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';
import { FrameBatch } from './frame-batch.ts';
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

async function* streamFrame(frame: Buffer, offset: number, sealed: boolean): AsyncGenerator<Piece> {
  const decoder = zlib.createZstdDecompress({ chunkSize: MEBIBYTE, finishFlush: zlib.constants.ZSTD_e_flush });
  try {
    for await (const bytes of decoder.end(frame) as AsyncIterable<Buffer>) yield { bytes, sealed };
  } catch (thrown) {
    // Like the host, take what a torn frame gives.
    if (sealed) throw frameFault(offset, errorMessage(thrown));
  }
}

async function* headerFrame(frame: Buffer, batch: FrameBatch): AsyncGenerator<Piece> {
  const pieces = batch.add(frame) ? [{ bytes: batch.take(), sealed: true }] : streamFrame(frame, 0, true);
  for await (const piece of pieces) {
    if (piece.bytes.length === 0 || piece.bytes.indexOf(NEWLINE) !== piece.bytes.length - 1) {
      const fix = 'Compress the header line as a frame of its own, or keep the log uncompressed.';
      throw new LogFault('log/frame', 'The first Zstandard frame is not exactly one header line.', fix);
    }
    yield piece;
  }
}

/** The text of the complete frames that `bytes` starts with. Returns how many bytes they take. */
async function* completeFrames(bytes: Buffer, offset: number, batch: FrameBatch): AsyncGenerator<Piece, number> {
  let used = 0;
  try {
    for (let length; (length = frameLength(bytes.subarray(used), offset + used)) !== undefined; used += length) {
      const frame = bytes.subarray(used, used + length);
      if (offset + used === 0) {
        yield* headerFrame(frame, batch);
        continue;
      }
      const isBatched = batch.add(frame);
      if (!isBatched || batch.size >= PIECE_BYTES) yield { bytes: batch.take(), sealed: true };
      if (!isBatched) yield* streamFrame(frame, offset + used, true);
    }
  } catch (fault) {
    // The frames before a corrupt one are still judged.
    yield { bytes: batch.take(), sealed: true };
    throw fault;
  }
  yield { bytes: batch.take(), sealed: true };
  return used;
}

async function* allFrames(file: FileHandle, batch: FrameBatch): AsyncGenerator<Piece> {
  let pending: Buffer = Buffer.alloc(0);
  let offset = 0;
  for (let bytes; (bytes = await readMore(file, pending)).length > pending.length;) {
    if (offset === 0 && !startsWithFrame(bytes)) {
      const fix = 'If it is plain text, drop .zstd from its name.';
      throw new LogFault('log/unreadable', 'The file is named .zstd, but is not Zstandard data.', fix);
    }
    const used = yield* completeFrames(bytes, offset, batch);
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
  const batch = new FrameBatch();
  try {
    for await (const piece of allFrames(file, batch)) {
      textBytes += piece.bytes.length;
      if (textBytes > maxDecompressedBytes(size)) {
        const megabytes = Math.floor(maxDecompressedBytes(size) / MEBIBYTE);
        throw limitFault(
          `The file's ${size} bytes decompress to more than ${megabytes} MiB, like a decompression bomb.`,
        );
      }
      yield piece;
    }
  } finally {
    batch.close();
  }
}
