// A namespace import, because Node 20 has no Zstandard exports and must still load this file.
import * as zlib from 'node:zlib';
import { MEBIBYTE } from './limits.ts';

/** The synchronous side of a zlib stream. It is undocumented, but DSH reads its logs through it too. */
interface Decoder extends zlib.ZstdDecompress {
  _handle?: {
    writeSync?(
      flush: number,
      input: Buffer,
      from: number,
      length: number,
      output: Buffer,
      to: number,
      room: number,
    ): void;
  };
  /** The room left for output, then the input not yet read. */
  _writeState?: Uint32Array;
}

/**
 * Decodes many small frames into one buffer, with one decoder. Node's public calls build a decoder for each frame,
 * which for a log's tiny frames costs three times the decoding.
 */
export class FrameBatch {
  size = 0;
  readonly #output = Buffer.allocUnsafeSlow(MEBIBYTE);
  #decoder: Decoder | undefined;

  /** False if the frame is large or corrupt, or Node has changed. The caller then streams it through the public API. */
  add(frame: Buffer): boolean {
    const decoder: Decoder = (this.#decoder ??= zlib.createZstdDecompress().on('error', () => {}));
    const room = this.#output.length - this.size;
    decoder._handle?.writeSync?.(zlib.constants.ZSTD_e_continue, frame, 0, frame.length, this.#output, this.size, room);
    const roomLeft = decoder._writeState?.[0];
    if (decoder.errored || !roomLeft || decoder._writeState?.[1] !== 0) {
      this.close();
      return false;
    }
    this.size += room - roomLeft;
    return true;
  }

  /** The text of the frames added since the last call. */
  take(): Buffer {
    const text = Buffer.from(this.#output.subarray(0, this.size));
    this.size = 0;
    return text;
  }

  close(): void {
    this.#decoder?.destroy();
    this.#decoder = undefined;
  }
}
