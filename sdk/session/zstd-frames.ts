// Finds where Zstandard frames end (RFC 8878, section 3.1). Node decodes only the first frame of its input, and
// cannot tell a frame that a crash cut short from a complete one.
import { LogFault, RESTORE_FIX } from './log-fault.ts';

const MAGIC = 0xfd2fb528;
const MAGIC_BYTES = 4;
const BLOCK_HEADER_BYTES = 3;
const CHECKSUM_BYTES = 4;
const RUN_LENGTH_BLOCK = 1;
const RESERVED_BLOCK = 3;

export function startsWithFrame(bytes: Buffer): boolean {
  return bytes.length >= MAGIC_BYTES && bytes.readUInt32LE(0) === MAGIC;
}

export function frameFault(offset: number, cause: string): LogFault {
  return new LogFault('log/frame', `The Zstandard frame at byte ${offset} is corrupt: ${cause}.`, RESTORE_FIX);
}

function headerBytes(descriptor: number): number {
  const isSingleSegment = (descriptor & 0x20) !== 0;
  const contentSize = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6] ?? 0;
  const dictionaryId = [0, 1, 2, 4][descriptor & 3] ?? 0;
  return MAGIC_BYTES + 1 + (isSingleSegment ? 0 : 1) + dictionaryId + contentSize;
}

/** The length of the frame that `bytes` starts with, or `undefined` if they end first. `offset` is for messages. */
export function frameLength(bytes: Buffer, offset: number): number | undefined {
  if (bytes.length >= MAGIC_BYTES && !startsWithFrame(bytes)) throw frameFault(offset, 'it does not start like one');
  const descriptor = bytes[MAGIC_BYTES];
  if (descriptor === undefined) return undefined;
  if ((descriptor & 0x18) !== 0) throw frameFault(offset, 'its header sets a reserved bit');

  let length = headerBytes(descriptor);
  for (let isLast = false; !isLast;) {
    if (length + BLOCK_HEADER_BYTES > bytes.length) return undefined;
    const block = bytes.readUIntLE(length, BLOCK_HEADER_BYTES);
    const type = (block >> 1) & 3;
    if (type === RESERVED_BLOCK) throw frameFault(offset, 'a block has a reserved type');
    length += BLOCK_HEADER_BYTES + (type === RUN_LENGTH_BLOCK ? 1 : block >> 3);
    isLast = (block & 1) === 1;
  }
  if ((descriptor & 4) !== 0) length += CHECKSUM_BYTES;
  return length <= bytes.length ? length : undefined;
}
