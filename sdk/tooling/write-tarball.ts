import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createSync, WriteEntry } from 'tar';
import { parseManifest, stringField } from './manifest.ts';
import type { Archive, PackageContents } from './package-contents.ts';
import type { PackedPlugin } from './packed-plugin.ts';
import { writeWhole } from './write-whole.ts';

// The date that npm gives every entry; some unzip tools refuse dates before 1980.
const FIXED_MTIME = new Date('1985-10-26T08:15:00Z');
const HASH_LENGTH = 12;

/** The same contents always give the same tar bytes. `level` is that of gzip. */
export function createArchive(contents: PackageContents, level: number): Archive {
  const entries = [...contents.files.keys()].toSorted().map((path) => {
    const mode = contents.executables.has(path) ? 0o755 : 0o644;
    return new WriteEntry({ path: `package/${path}`, mode, mtime: FIXED_MTIME }, contents.files.get(path));
  });
  const tar = Buffer.concat([...createSync({ portable: true }, entries)]);
  return { ...contents, tar, tarball: gzipSync(tar, { level }) };
}

/** `@scope/name` becomes `scope-name`, as in `npm pack`. Nothing in a manifest can steer the path. */
function fileNamePart(text: string): string {
  return text
    .replaceAll(/[^\w.-]+/g, '-')
    .replace(/^[.-]+/, '')
    .slice(0, 100);
}

/** Whether a file is a tarball that an earlier pack made of this package. */
export function isOwnTarball(fileName: string, packageName: string): boolean {
  const prefix = `${fileNamePart(packageName)}-`;
  return fileName.startsWith(prefix) && /^\d+\.\d+\.\d.*\.tgz$/.test(fileName.slice(prefix.length));
}

/** Writes the tarball into a folder, named by its contents. */
export function storeArchive({ files, tar, tarball: bytes }: Archive, folder: string, label: string): PackedPlugin {
  const manifest = parseManifest(files.get('package.json') ?? new Uint8Array(), join(label, 'package.json'));
  // The checks report a missing name or version, so they must get that far.
  const name = stringField(manifest, 'name') || 'unnamed';
  const version = stringField(manifest, 'version') || '0.0.0';
  const hash = createHash('sha256').update(tar).digest('hex').slice(0, HASH_LENGTH);
  const tarball = resolve(folder, `${fileNamePart(name)}-${fileNamePart(version)}-${hash}.tgz`);
  writeWhole(tarball, bytes);
  return { tarball, name, version, manifest, files };
}
