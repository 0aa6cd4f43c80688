import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mountImage } from '../test-support/disk-image.ts';
import { expectUntouched, expectWhollyOld, NOT_LINUX, observe, useProducts } from '../test-support/expectations.ts';
import { DAMAGE_DATA_AND_CRASH, PREPARE, prepare } from '../test-support/product-source.ts';
import { Turnstile } from '../test-support/turnstile.ts';

const MB = 2 ** 20;

function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

function fillUp(folder: string): void {
  for (const size of [freeBytes(folder) + MB, MB, 4096, 1]) {
    expect(() => {
      for (;;) writeFileSync(join(folder, 'filler'), Buffer.alloc(size, 1), { flag: 'a', flush: true });
    }).toThrow('ENOSPC');
  }
}

describe.skipIf(NOT_LINUX)('disks', () => {
  const products = useProducts();

  it('snapshots and restores by reflink on XFS, where a copy would not fit', async (context) => {
    const disk = mountImage(context, 'xfs', 320).path;
    const product = await products.start({ dshHome: join(disk, 'dsh'), config: { snapshot: 'reflink-only' } });
    const before = await observe(product);
    const large = join(product.dshHome, 'large.bin');
    const content = Buffer.alloc(Math.floor(freeBytes(disk) * 0.55), randomBytes(64));
    writeFileSync(large, content);
    const scribble = "fs.writeFileSync(home + '/large.bin', 'scribble', { flag: 'r+' });\n";
    product.publish({ [PREPARE]: DAMAGE_DATA_AND_CRASH.replace('throw', `${scribble}throw`) });

    expect(await product.update()).toMatchObject({ outcome: 'rolled-back', cause: { code: 'launch-failed' } });
    await expectWhollyOld(product, before);
    expect(readFileSync(large).equals(content)).toBe(true);

    product.publish({ [PREPARE]: prepare('') });
    expect((await product.update()).outcome).toBe('updated');
    expect(freeBytes(disk)).toBeLessThan(content.length);
  });

  it('snapshots and restores by copying on NTFS', async (context) => {
    const product = await products.start({ dshHome: join(mountImage(context, 'ntfs', 150).path, 'dsh') });
    const before = await observe(product);
    product.publish({ [PREPARE]: DAMAGE_DATA_AND_CRASH });

    expect((await product.update()).outcome).toBe('rolled-back');
    await expectWhollyOld(product, before);
  });

  it('refuses early without reflinks if told to, or without room, and survives a disk that fills up', async (context) => {
    const disk = mountImage(context, 'ext4', 110).path;
    const product = await products.start({ dshHome: join(disk, 'dsh'), config: { snapshot: 'reflink-only' } });
    const large = join(product.dshHome, 'large.bin');
    product.publish();
    expect((await product.update()).cause?.code).toBe('no-reflinks');

    await product.stop();
    product.configure({});
    await product.start();
    const before = await observe(product);
    writeFileSync(large, Buffer.alloc(25 * MB, 1));
    expect((await product.update()).cause).toEqual({
      code: 'disk-full',
      message: expect.stringMatching(/needs \d+ MB/),
    });
    expect(product.model.requests).toEqual([]);
    await expectUntouched(product, before);

    rmSync(large);
    using turnstile = await Turnstile.startUpdate(product);
    await turnstile.runTo('snapshot');
    writeFileSync(large, Buffer.alloc(5 * MB, 1));
    fillUp(disk);
    await turnstile.runTo('done');
    expect(await product.finished()).toMatchObject({ outcome: 'failed', cause: { code: 'disk-full' } });
    await expectWhollyOld(product, before);
  });
});
