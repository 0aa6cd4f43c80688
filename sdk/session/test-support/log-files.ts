import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { constants, zstdCompressSync } from 'node:zlib';

/** One checksummed frame for each batch, as the host appends them. */
export function compressFrames(batches: (string | Buffer)[]): Buffer {
  const params = { [constants.ZSTD_c_checksumFlag]: 1 };
  return Buffer.concat(batches.map((batch) => zstdCompressSync(batch, { params })));
}

export function toLines(rows: unknown[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** Writes a file, with its folders, and returns its path. */
export function writeLog(folder: string, name: string, content: string | Buffer): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
