import { readFileSync } from 'node:fs';
import { errorMessage } from '../../../sdk/contracts/error-message.ts';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { CheckResult } from '../check.ts';
import { insertedRows } from '../static/patch/inserted-rows.ts';
import { PROBLEMS, readPatchText, type Patch } from '../static/patch/read-patch.ts';

const EXAMPLE = 'Write a YAML list of loader patches, such as "- {id: my-plugin, config: {…}}".';

function textOf(patch: object[] | string): string {
  if (typeof patch !== 'string') return JSON.stringify(patch);
  try {
    return readFileSync(patch, 'utf8');
  } catch (cause) {
    throw new KitError('usage', `The patch file ${patch} cannot be read: ${errorMessage(cause)}`, EXAMPLE, { cause });
  }
}

/** Reads what `--patch` gives. A file that the host would refuse is the user's mistake, not the plugin's. */
export function readUserPatch(plugin: PackedPlugin, given: object[] | string): Patch {
  const patch = readPatchText(plugin.name, typeof given === 'string' ? given : 'given as an option', textOf(given));
  const [problem] = patch.problems;
  if (problem) {
    const { kind, place, detail } = problem;
    const [what, fix] = PROBLEMS[kind];
    const message = `The patch ${place.file} ${what}${detail ? ` (line ${place.line}: ${detail})` : ''}.`;
    throw new KitError('usage', message, kind === 'empty' || kind === 'notList' ? EXAMPLE : fix);
  }
  if (patch.rows.some(({ own }) => own)) {
    const message = `The patch ${patch.paths[0]} inserts a row of ${plugin.name}, so no host can start once that is removed.`;
    throw new KitError('usage', message, `Edit the row that the plugin inserts, by its id. ${EXAMPLE}`);
  }
  return patch;
}

/** Throws if the boot failed over config that the user's patch set, or may have meant to set. */
export function ruleOutConfig(plugin: PackedPlugin, patch: Patch, results: CheckResult[]): void {
  const evidence = results.find(({ id }) => id === 'host/starts')?.findings[0]?.evidence ?? '';
  const configured = patch.edits.filter(({ fields }) => 'config' in fields).map(({ id }) => id ?? '(no id)');
  if (!evidence.includes('invalid config') || configured.length === 0) return;
  const own = insertedRows(plugin).flatMap(({ id }) => id ?? []);
  throw new KitError(
    'usage',
    `The host refuses the config that it has with the patch ${patch.paths[0]}:\n${evidence}`,
    `The patch configures ${configured.join(', ')}, and the rows of ${plugin.name} are ${own.join(', ')}. ` +
      "Check the ids, and give every required setting: a patch replaces a row's whole config.",
  );
}
