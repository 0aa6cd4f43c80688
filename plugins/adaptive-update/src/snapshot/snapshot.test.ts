import { appendFileSync, chmodSync, existsSync, mkdirSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { type Files, readFiles, writeFiles } from '../test-support/repository.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { restoreHome } from './restore.ts';
import { homeWithout } from './scan.ts';
import { Snapshot } from './snapshot.ts';

const LOG = 'sessions/a/session.jsonl';
const OBJECT = 'attachments/v1/objects/ab/abcd';

function setUp(files: Files, excluded: string[] = []) {
  const root = scratchFolder();
  const [home, displaced] = [join(root, 'home'), join(root, 'displaced')];
  mkdirSync(home);
  writeFiles(home, files);
  const inHome = excluded.map((folder) => join(home, folder));
  const open = () => new Snapshot(homeWithout(home, inHome), join(root, 'snapshot'));
  return { root, home, displaced, open, snapshot: open() };
}

/** Makes every file look old enough for its times to be trusted. */
function advanceClock(): void {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
}

describe('a snapshot', () => {
  it('copies logs, links attachments, keeps modes and links, and skips only the locks of DSH', async () => {
    const kept = { [LOG]: 'one', [OBJECT]: 'image', '.credentials.yaml': 'key', 'profiles/web/yarn.lock': 'mine' };
    const { home, snapshot } = setUp({ ...kept, 'settings.yaml.lock': '', 'storages/a.json.tmp': '', 'source/x': '' }, [
      'source',
    ]);
    chmodSync(join(home, '.credentials.yaml'), 0o600);
    symlinkSync('/nowhere', join(home, 'profiles/link'));

    await snapshot.catchUp();
    appendFileSync(join(home, LOG), ' two');

    expect(readFiles(snapshot.copy)).toEqual({ ...kept, 'profiles/link': '-> /nowhere' });
    expect(statSync(join(snapshot.copy, OBJECT)).ino).toBe(statSync(join(home, OBJECT)).ino);
    expect(statSync(join(snapshot.copy, '.credentials.yaml')).mode & 0o777).toBe(0o600);
  });

  it('recopies only what changed, even with the same size and time, in a worker that took over', async () => {
    const { home, snapshot, open } = setUp({ [LOG]: 'one', untouched: 'same', gone: 'x' });
    advanceClock();
    utimesSync(join(home, LOG), 1, 1);
    await snapshot.catchUp();
    snapshot.saveIndex();
    const copiedAt = statSync(join(snapshot.copy, 'untouched')).ctimeMs;
    await new Promise((resolve) => setTimeout(resolve, 20));

    writeFiles(home, { [LOG]: 'two', gone: null, [OBJECT]: 'new' });
    utimesSync(join(home, LOG), 1, 1);
    await open().catchUp();

    expect(readFiles(snapshot.copy)).toEqual(readFiles(home));
    expect(statSync(join(snapshot.copy, 'untouched')).ctimeMs).toBe(copiedAt);
  });

  it('follows a folder that was moved to another disk, and restores through the link', async () => {
    const { root, home, displaced, snapshot } = setUp({});
    writeFiles(root, { 'elsewhere/log': 'good' });
    symlinkSync(join(root, 'elsewhere'), join(home, 'sessions'));
    await snapshot.catchUp();

    writeFiles(home, { 'sessions/log': 'bad' });
    await restoreHome(snapshot, displaced);

    expect(readFiles(join(root, 'elsewhere'))).toEqual({ log: 'good' });
    expect(readFiles(home)).toEqual({ sessions: `-> ${join(root, 'elsewhere')}` });
  });

  it('restores nothing from a snapshot that is missing, and leaves an excluded checkout alone', async () => {
    const { home, displaced, snapshot } = setUp({ [LOG]: 'one', 'source/file': 'old' }, ['source']);
    await expect(restoreHome(snapshot, displaced)).rejects.toThrow('ENOENT');

    await snapshot.catchUp();
    writeFiles(home, { 'source/file': 'new', 'settings.yaml.lock': '' });
    await restoreHome(snapshot, displaced);

    expect(readFiles(home)).toEqual({ [LOG]: 'one', 'source/file': 'new' });
  });

  it('matches the home after any changes, and a restore undoes any others without losing a byte', async () => {
    const path = fc.array(fc.constantFrom('a', 'b', '文 件'), { minLength: 1, maxLength: 3 });
    const changes = fc.array(fc.tuple(path, fc.option(fc.constantFrom('x', 'y', 'longer'))), { maxLength: 8 });
    function apply(home: string, list: [string[], string | null][]): void {
      for (const [parts, content] of list) {
        const above = parts.map((_, index) => join(home, ...parts.slice(0, index)));
        const inTheWay = above.find((folder) => existsSync(folder) && statSync(folder).isFile());
        rmSync(inTheWay ?? join(home, ...parts), { recursive: true, force: true });
        if (content !== null) writeFiles(home, { [parts.join('/')]: content });
      }
    }

    const property = fc.asyncProperty(changes, changes, changes, async (initial, whileLive, onTrial) => {
      const { home, displaced, snapshot } = setUp({});
      apply(home, initial);
      await snapshot.catchUp();
      apply(home, whileLive);
      await snapshot.catchUp();
      const stopped = readFiles(home);
      expect(readFiles(snapshot.copy)).toEqual(stopped);

      apply(home, onTrial);
      const tried = readFiles(home);
      await restoreHome(snapshot, displaced);
      await restoreHome(snapshot, displaced);
      expect(readFiles(home)).toEqual(stopped);
      expect(readFiles(snapshot.copy)).toEqual(stopped);
      const differing = Object.entries(tried).filter(([name, content]) => stopped[name] !== content);
      expect(existsSync(displaced) ? readFiles(displaced) : {}).toEqual(Object.fromEntries(differing));
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });
});
