import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import type { OnHostProgress } from '../hosts/host-progress.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { parseHostSpec } from '../hosts/host-spec.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import { diffContent, diffRecordings, type RecordingDiff } from './diff-recordings.ts';
import { hasRecording, readRecording } from './recording-files.ts';
import type { Recording } from './recording.ts';

export interface CompareOptions {
  /** The user's fixtures, which win over the kit's. */
  dir: string;
  onProgress?: OnHostProgress;
}

export interface ComparedSide extends Pick<Recording, 'version' | 'evidence' | 'sessionFormat'> {
  /** Null for a host that was run for this comparison. */
  folder: string | null;
}

export interface FixtureComparison extends RecordingDiff {
  ok: boolean;
  /** `lock`: a host against its own fixtures, where any change fails. `hosts`: only one that breaks something does. */
  mode: 'lock' | 'hosts';
  from: ComparedSide;
  to: ComparedSide;
}

type Side = Recording & Pick<ComparedSide, 'folder'>;

function fixtureRoots(dir: string): string[] {
  return [resolve(dir), kitPath('fixtures')];
}

function findStored(version: string, dir: string): Side | undefined {
  const folder = fixtureRoots(dir)
    .map((root) => join(root, version))
    .find(hasRecording);
  return folder === undefined ? undefined : { ...readRecording(folder), folder };
}

function listStored(dir: string): string {
  const versionsIn = (root: string): string[] => readdirSync(root).filter((name) => hasRecording(join(root, name)));
  const versions = fixtureRoots(dir)
    .filter((root) => existsSync(root))
    .flatMap(versionsIn);
  return `Fixtures exist for ${[...new Set(versions)].join(', ')}.`;
}

async function recordNow(runtime: HostRuntime): Promise<Side> {
  // Loaded late: comparing stored fixtures needs no harness, and works on Node versions that cannot load it.
  const { recordHost } = await import('./record-host.ts');
  return { ...(await recordHost(runtime)), folder: null };
}

/** A folder of fixtures, a version that has some, or else a host to run. */
async function openSide(spec: string, { dir, onProgress }: CompareOptions): Promise<Side> {
  const parsed = parseHostSpec(spec);
  if ('path' in parsed && hasRecording(parsed.path))
    return { ...readRecording(parsed.path), folder: resolve(parsed.path) };
  const stored = 'version' in parsed ? findStored(parsed.version, dir) : undefined;
  if (stored) return stored;
  const runtime = await resolveHost(spec, { onProgress }).catch((cause: unknown) => {
    if (!(cause instanceof KitError)) throw cause;
    const message = `${spec} has no fixtures, and cannot be run to record some. ${cause.message}`;
    throw new KitError(cause.blame, message, `${cause.fix} ${listStored(dir)}`, { cause });
  });
  return recordNow(runtime);
}

function about({ version, evidence, sessionFormat, folder }: Side): ComparedSide {
  return { version, evidence, sessionFormat, folder };
}

/** What changes for a plugin that moves from one host to another. */
export async function compareHosts(from: string, to: string, options: CompareOptions): Promise<FixtureComparison> {
  const before = await openSide(from, options);
  const after = await openSide(to, options);
  const diff = diffRecordings(before, after);
  const ok = diff.changes.every(({ breaks }) => breaks.length === 0);
  return { ok, mode: 'hosts', from: about(before), to: about(after), ...diff };
}

/** Records a host in memory and compares it with its stored fixtures, which it never changes. */
export async function compareWithLock(spec: string | undefined, options: CompareOptions): Promise<FixtureComparison> {
  const runtime = await resolveHost(spec, options);
  const lock = findStored(runtime.version, options.dir);
  if (!lock) {
    const fix = `Make one with "dsh-kit fixtures record", or name two hosts. ${listStored(options.dir)}`;
    throw new KitError('usage', `DSH ${runtime.version} has no lock in ${resolve(options.dir)} or in the kit.`, fix);
  }
  const fresh = await recordNow(runtime);
  const { changes, notCompared } = diffRecordings(lock, fresh);
  // Fixtures from source promise shapes only.
  if (lock.evidence === 'recorded') changes.push(...diffContent(lock, fresh));
  return { ok: changes.length === 0, mode: 'lock', from: about(lock), to: about(fresh), changes, notCompared };
}
