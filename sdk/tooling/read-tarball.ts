import { readFileSync, statSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { entriesSync } from 'tar';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';
import type { Archive, PackageContents } from './package-contents.ts';
import { limitPackage, MAX_PACKAGE_BYTES, packageTooLarge } from './package-limits.ts';

const FILE_TYPES = new Set(['File', 'OldFile', 'ContiguousFile']);

function refusal(path: string, problem: string, cause?: unknown): KitError {
  const fix = 'Name a plugin folder, or a .tgz file made by "dsh-kit pack" or "npm pack".';
  return new KitError('usage', `${path} ${problem}.`, fix, { cause });
}

function decompress(bytes: Buffer): Buffer {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  return isGzip ? gunzipSync(bytes, { maxOutputLength: MAX_PACKAGE_BYTES, chunkSize: 1024 * 1024 }) : bytes;
}

/** Package managers drop the first folder of each entry, whatever its name. */
function pathInPackage(entryPath: string, tarballPath: string): string {
  const slashed = entryPath.replaceAll('\\', '/');
  if (win32.parse(slashed).root !== '' || slashed.split('/').includes('..')) {
    throw refusal(tarballPath, `has an entry that points outside the package: ${JSON.stringify(entryPath)}`);
  }
  return posix.normalize(slashed.slice(slashed.indexOf('/') + 1)).replace(/^\//, '');
}

function readEntries(tar: Buffer, path: string): PackageContents {
  // Without this, tar would go on to unpack formats that the host's package manager cannot read.
  if (tar.toString('latin1', 257, 262) !== 'ustar') throw refusal(path, 'is not a tarball');
  const contents: PackageContents = { files: new Map(), executables: new Set() };
  const count = limitPackage(path);
  for (const entry of entriesSync(tar, { strict: true })) {
    count(entry.size);
    const file = pathInPackage(entry.path, path);
    if (entry.type === 'Directory') continue;
    if (!FILE_TYPES.has(entry.type)) {
      throw refusal(path, `has an entry that is not a plain file: ${JSON.stringify(entry.path)} (${entry.type})`);
    }
    contents.files.set(file, entry.bytes());
    if ((entry.mode ?? 0) & 0o111) contents.executables.add(file);
  }
  if (!contents.files.has('package.json')) throw refusal(path, 'has no package.json in its top folder');
  return contents;
}

/** Reads a package tarball into memory, within the limits. Nothing is written to disk. */
export function readTarball(path: string): Archive {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw refusal(path, 'is not a plain file');
    if (stats.size > MAX_PACKAGE_BYTES) throw packageTooLarge(path);
    const tarball = readFileSync(path);
    const tar = decompress(tarball);
    return { ...readEntries(tar, path), tar, tarball };
  } catch (thrown) {
    if (thrown instanceof KitError) throw thrown;
    if ((thrown as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw packageTooLarge(path);
    throw refusal(path, `is not a readable tarball: ${errorMessage(thrown)}`, thrown);
  }
}
