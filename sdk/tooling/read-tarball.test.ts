import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { createSync, WriteEntry } from 'tar';
import { expect, test } from 'vitest';
import { KitError } from '../contracts/kit-error.ts';
import { MAX_PACKAGE_BYTES } from './package-limits.ts';
import { readTarball } from './read-tarball.ts';
import { folderWith, text } from './test-support/plugin-folder.ts';

const file = (path: string, body = '{}') => new WriteEntry({ path }, body);
const tarOf = (...entries: WriteEntry[]) => Buffer.concat([...createSync({ preservePaths: true }, entries)]);
const withManifest = (...entries: WriteEntry[]) => tarOf(file('package/package.json'), ...entries);
const read = (bytes: Uint8Array) => readTarball(join(folderWith({ 'p.tgz': bytes }), 'p.tgz'));

test('reads any top folder, long and Chinese names, and keeps the last of a repeated entry', () => {
  const long = `${'deep/'.repeat(60)}说明.md`;
  const folder = new WriteEntry({ path: 'x/lib/', type: 'Directory' });
  const tar = tarOf(file('x/package.json'), folder, file(`x/${long}`), file('x/a', '1'), file('x/./a', '2'));
  const { files } = read(gzipSync(tar));
  expect([...files.keys()]).toEqual(['package.json', long, 'a']);
  expect(text(files.get('a'))).toBe('2');
});

test.each(['package/../../x', '../x', '/etc/x', 'C:/x', 'package\\..\\..\\x'])('refuses the entry %s', (path) => {
  expect(() => read(withManifest(file(path)))).toThrow('points outside the package');
});

test.each(['SymbolicLink', 'Link'] as const)('refuses a %s', (type) => {
  const link = new WriteEntry({ path: 'package/a', type, linkpath: 'package/package.json' });
  expect(() => read(withManifest(link))).toThrow('not a plain file');
});

test.each([
  ['an empty file', Buffer.alloc(0), 'is not a tarball'],
  ['text', Buffer.from('hello'.repeat(200)), 'is not a tarball'],
  ['gzipped text', gzipSync('hello'), 'is not a tarball'],
  ['a tarball gzipped twice', gzipSync(gzipSync(withManifest())), 'is not a tarball'],
  ['a cut-off download', gzipSync(withManifest()).subarray(0, 50), 'is not a readable tarball'],
  ['a cut-off entry', withManifest(file('package/a', 'x'.repeat(5000))).subarray(0, 3000), 'is not a readable'],
  ['an archive with no manifest', tarOf(file('package/a')), 'has no package.json'],
])('refuses %s', (_name, bytes, message) => {
  expect(() => read(bytes)).toThrow(message);
});

test('refuses a gzip bomb, a huge file and too many entries', () => {
  const mebibyte = gzipSync(Buffer.alloc(1024 * 1024));
  expect(() => read(Buffer.concat(Array(4096).fill(mebibyte)))).toThrow('256 MiB');

  const huge = join(folderWith({ 'p.tgz': '' }), 'p.tgz');
  truncateSync(huge, MAX_PACKAGE_BYTES + 1);
  expect(() => readTarball(huge)).toThrow('256 MiB');

  const many = Array.from({ length: 20_000 }, (_, index) => file(`package/${index}`, ''));
  expect(() => read(withManifest(...many))).toThrow('20000 entries');
});

test('takes a file that compresses extremely well', () => {
  const { files } = read(gzipSync(withManifest(file('package/zeros', '\0'.repeat(10_000_000)))));
  expect(files.get('zeros')?.length).toBe(10_000_000);
});

test('a damaged archive is either read or refused with a KitError', async () => {
  const path = join(folderWith(), 'p.tgz');
  const healthy = withManifest(file(`package/${'long/'.repeat(60)}a`, 'text'));
  const edits = fc.array(fc.tuple(fc.nat(healthy.length - 1), fc.nat(255)), { maxLength: 8 });
  const property = fc.asyncProperty(edits, fc.nat(1500), (changes, cut) => {
    const damaged = Buffer.from(healthy.subarray(0, healthy.length - cut));
    for (const [offset, byte] of changes) damaged[offset] = byte;
    writeFileSync(path, damaged);
    let outcome = true;
    try {
      readTarball(path);
    } catch (thrown) {
      outcome = thrown instanceof KitError;
    }
    expect(outcome).toBe(true);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 500) });
});
