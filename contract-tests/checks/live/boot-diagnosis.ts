import type { HostFailure } from '../../harness/host-failure.ts';
import { gistOf } from './evidence.ts';

export interface Diagnosis {
  /** Completes "The host does not start: …". */
  cause: string;
  fix: string;
}

/** The host's own words for each way a boot fails. `$1` is the first group. The first match wins. */
const SIGNS: ({ pattern: RegExp } & Diagnosis)[] = [
  {
    pattern: /waiting for services?: (required|optional)\b/,
    cause: 'it reads "$1" in the inject object as the name of a service',
    fix: 'Make inject an array of the required services. Reach an optional one with ctx.inject([name], …) or ctx.get(name).',
  },
  {
    pattern: /waiting for services?: ([^)]+)\)/,
    cause: 'the plugin waits for a service that nothing provides ($1)',
    fix: 'Correct the name in inject. If the service is not always there, use it inside ctx.inject([name], …).',
  },
  {
    pattern: /cannot get property "([^"]+)" without inject/,
    cause: 'the plugin uses ctx.$1 without declaring it',
    fix: 'Add "$1" to the plugin\'s inject.',
  },
  {
    pattern: /does not provide an export named '([^']+)'/,
    cause: 'the plugin imports "$1", which the module does not export',
    fix: 'Import a name that this host has. "dsh-kit compat" shows what changed between versions.',
  },
  {
    pattern: /Package subpath '([^']+)' is not defined/,
    cause: 'the subpath "$1" is not exported by its package',
    fix: 'Import a subpath that this host exports. "dsh-kit compat" shows what changed between versions.',
  },
  {
    // Node calls a missing main file a package, too.
    pattern: /Cannot find (?:module '(?:[^']*[\\/]node_modules[\\/])?|package '[^']*[\\/]node_modules[\\/])([^']+)'/,
    cause: '"$1" is imported but not installed',
    fix: 'Build before packing, and add the file to "files" in package.json.',
  },
  {
    pattern: /Cannot find package '([^']+)'/,
    cause: 'the package "$1" cannot be found',
    fix: 'Check the row\'s name. Bundle or declare what the plugin imports; host packages are under "@deepseek-ai/".',
  },
  {
    pattern: /client bundles? not found/,
    cause: 'the client half is declared but not in the tarball',
    fix: 'Build before packing, and add the file that exports["./client"] names to "files" in package.json.',
  },
  {
    pattern: /duplicate loader entry id: (\S+)/,
    cause: 'the row id "$1" is taken',
    fix: 'Give the row an id of its own, such as the name of the package.',
  },
  {
    pattern: /duplicate \w+ route "([^"]+)"/,
    cause: 'the route $1 is registered twice',
    fix: 'Use a path of your own, such as /api/plugins/<name>.',
  },
  {
    pattern: /failed to (?:parse|read) overlay|must be a top-level YAML array/,
    cause: 'the patch file is missing, or is not a YAML list',
    fix: 'Pack the file, write it as a list, and put quotes around a name that starts with "@".',
  },
  {
    pattern: /invalid config/,
    cause: 'the plugin refuses the config that it starts with',
    fix: 'Give each setting a default, or a value in the patch. To test with settings that users supply, pass --patch.',
  },
  {
    pattern: /fatal load failure/,
    cause: 'a promise was rejected with nothing to handle it',
    fix: 'Await the promise, or give it a catch.',
  },
];

const HANG: Diagnosis = {
  cause: 'the plugin never finishes loading',
  fix: 'Let apply and top-level awaits return at once, and do slow work in the background.',
};

const EXIT: Diagnosis = {
  cause: 'the process ends with no error',
  fix: 'Never call process.exit, and let apply and top-level awaits finish.',
};

const UNKNOWN: Diagnosis = {
  cause: 'the plugin throws',
  fix: 'Fix the error shown. A plugin that cannot work should log why and return, not throw.',
};

/** Names the cause of a failure to load, from what the host printed or threw. */
export function diagnoseLoad(output: string): Diagnosis {
  for (const { pattern, cause, fix } of SIGNS) {
    const match = pattern.exec(output);
    const fill = (text: string): string => text.replace('$1', () => match?.[1] ?? '');
    if (match) return { cause: fill(cause), fix: fill(fix) };
  }
  return UNKNOWN;
}

export function diagnoseBoot(failure: HostFailure): Diagnosis {
  if (failure.kind === 'timeout') return HANG;
  return gistOf(failure.output) === '' ? EXIT : diagnoseLoad(failure.output);
}
