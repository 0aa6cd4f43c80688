import { UpdateError } from '../state/cause.ts';
import { tryGit } from './git.ts';

const NETWORK_TIMEOUT_MS = 20 * 60_000;

/** The HTTPS, SSH and `user@host:path` spellings of one repository come out the same. */
function repositoryOf(url: string): string {
  return url
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^@/]+@/, '')
    .replace(':', '/')
    .replace(/(\.git)?\/*$/, '');
}

/** The name of the checkout's remote that has the given name or address. */
export async function findOfficialRemote(checkout: string, wanted: string): Promise<string> {
  const { stdout } = await tryGit(checkout, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
  for (const [, name = '', url = ''] of stdout.matchAll(/^remote\.(\S+)\.url (.*)$/gm)) {
    if (name === wanted || repositoryOf(url) === repositoryOf(wanted)) return name;
  }
  const command = /[:/\\]/.test(wanted) ? `git remote add upstream ${wanted}` : `git remote add ${wanted} <address>`;
  throw new UpdateError('no-official-remote', `${checkout} has no remote for ${wanted}. Run "${command}" there.`);
}

export interface Official {
  checkout: string;
  remoteName: string;
  branch: string;
}

async function askRemote({ checkout, remoteName }: Official, args: string[], signal: AbortSignal): Promise<string> {
  const bounded = AbortSignal.any([signal, AbortSignal.timeout(NETWORK_TIMEOUT_MS)]);
  const { ok, stdout, stderr } = await tryGit(checkout, args, bounded);
  signal.throwIfAborted();
  if (!ok) throw new UpdateError('remote-unreachable', `Cannot fetch from the remote "${remoteName}": ${stderr}`);
  return stdout;
}

export async function officialCommit(official: Official, signal: AbortSignal): Promise<string> {
  const ref = `refs/heads/${official.branch}`;
  const listing = await askRemote(official, ['ls-remote', '--', official.remoteName, ref], signal);
  const line = listing.split('\n').find((candidate) => candidate.endsWith(`\t${ref}`));
  if (line) return line.slice(0, line.indexOf('\t'));
  const message = `The remote "${official.remoteName}" has no branch "${official.branch}". Check the "branch" setting.`;
  throw new UpdateError('remote-unreachable', message);
}

/** Brings the objects only. No ref moves, so a failed update leaves no trace in the repository. */
export async function fetchOfficial(official: Official, signal: AbortSignal): Promise<void> {
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--refmap='];
  await askRemote(official, ['fetch', ...options, '--', official.remoteName, `refs/heads/${official.branch}`], signal);
}

export async function isIntegrated(checkout: string, commit: string): Promise<boolean> {
  return (await tryGit(checkout, ['merge-base', '--is-ancestor', commit, 'HEAD'])).ok;
}
