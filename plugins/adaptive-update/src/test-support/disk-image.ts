import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { until } from './own-processes.ts';

const FORMAT_OPTIONS = { xfs: ['-m', 'reflink=1'], ext4: ['-m', '0'], ntfs: ['--force', '--quick'] };

export interface DiskImage {
  path: string;
  sync(): void;
  /** XFS only: drops whatever has not reached the disk, as a power cut does, and mounts it again. */
  loseUnsyncedWrites(): Promise<void>;
}

/** Mounts an image of its own until the test ends, or skips the test and says why. */
export function mountImage({ skip }: TestContext, type: keyof typeof FORMAT_OPTIONS, megabytes: number): DiskImage {
  const folder = mkdtempSync(join(tmpdir(), 'adaptive-update-disk-'));
  const [image, path] = [join(folder, 'image'), join(folder, 'mount')];
  const mountArgs = ['-t', type, '-o', 'loop', image, path];
  let mounted = false;
  // These hooks run last to first, so the products on the disk have ended by now.
  onTestFinished(() => {
    if (mounted) execFileSync('umount', ['--lazy', path]);
    rmSync(image);
    for (const empty of [path, folder]) rmdirSync(empty);
  });
  mkdirSync(path);
  writeFileSync(image, '');
  truncateSync(image, megabytes * 2 ** 20);

  function runOrSkip(program: string, args: string[]): void {
    const { status, error, stderr } = spawnSync(program, args, { encoding: 'utf8' });
    if (status !== 0) skip(`${program} is not usable here: ${error?.message ?? stderr.trim()}`);
  }
  runOrSkip(`mkfs.${type}`, ['-q', ...FORMAT_OPTIONS[type], image]);
  runOrSkip('mount', mountArgs);
  mounted = true;

  return {
    path,
    sync: () => void execFileSync('sync', ['--file-system', path]),
    async loseUnsyncedWrites() {
      // The command shuts down whichever file system holds the path, so the path must be this image's.
      execFileSync('mountpoint', ['--quiet', path]);
      execFileSync('xfs_io', ['-x', '-c', 'shutdown', path]);
      await until('the files of dying processes to close', () => spawnSync('umount', [path]).status === 0);
      mounted = false;
      execFileSync('mount', mountArgs);
      mounted = true;
    },
  };
}
