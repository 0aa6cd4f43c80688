import { posix } from 'node:path';
import { YAMLException } from 'js-yaml';
import { errorMessage } from '../../../../sdk/contracts/error-message.ts';
import { objectField } from '../../../../sdk/tooling/manifest.ts';
import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import { splitSpecifier } from '../../../surface/specifier.ts';
import { textIn } from '../analysis/packed-text.ts';
import type { Place } from '../analysis/place.ts';
import { Expression, type ParsedYaml, parseYaml } from './parse-yaml.ts';

type Mapping = Record<string, unknown>;

/** A mapping in a patch file: an inserted row, or an edit of one. */
export interface PatchItem {
  id?: string;
  fields: Mapping;
  /** The services that it adds to its plugin's `inject`. */
  inject: string[];
  place: (key?: string) => Place;
}

export interface PatchRow extends PatchItem {
  name: string;
  /** It names this package, or a subpath of it. */
  own: boolean;
  /** Switched off, or switched by an expression. */
  disabled: boolean;
}

/** Something in a patch file that the host refuses, or skips. */
export interface PatchProblem {
  kind: keyof typeof PROBLEMS;
  place: Place;
  detail?: string;
}

export interface Patch {
  /** The files that package.json names, packed or not. */
  paths: string[];
  rows: PatchRow[];
  edits: PatchItem[];
  problems: PatchProblem[];
}

const MAX_PATCH_BYTES = 1024 * 1024;
const MAX_PATCH_ROWS = 10_000;

export const PROBLEMS = {
  syntax: ['is not valid YAML', 'Quote a name that starts with `@`, indent with spaces, and give each key once.'],
  encoding: ['is not UTF-8', 'Save it as UTF-8.'],
  size: [`is over ${MAX_PATCH_BYTES} bytes or ${MAX_PATCH_ROWS} rows`, 'Move data out of the patch.'],
  empty: ['is empty', "Insert the plugin's row, or write `[]` for no change."],
  notList: ['is not a list', 'Start each entry with `- `, as in `- insert:`.'],
  notMapping: ['has an entry that is not a mapping', 'Write `- insert: [...]` or `- id: <row>`.'],
  insertNotList: ['has an `insert` that is not a list', 'Start each row under `insert:` with `- `.'],
  rowNotMapping: ['inserts a row that is not a mapping', 'Write each row as `- id: <id>` and `name: <package>`.'],
  rowWithoutName: ['inserts a row whose `name` is missing or not text', 'Give the row a `name`: the package to load.'],
} as const;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Expression);
}

function injectOf({ inject }: Mapping): string[] {
  if (Array.isArray(inject)) return inject.filter((name) => typeof name === 'string');
  return isMapping(inject) ? Object.keys(inject) : [];
}

class PatchFileReader {
  readonly #patch: Patch;
  readonly #packageName: string;
  readonly #file: string;
  #yaml: ParsedYaml | undefined;
  /** Aliases let a small file hold a great many rows, or hold itself. */
  #rowsLeft = MAX_PATCH_ROWS;

  constructor(patch: Patch, packageName: string, file: string) {
    this.#patch = patch;
    this.#packageName = packageName;
    this.#file = file;
  }

  read(text: string): void {
    if (text.length > MAX_PATCH_BYTES) return this.#refuse('size');
    if (text.startsWith('\uFFFD\uFFFD') && text.includes('\0')) return this.#refuse('encoding');
    try {
      this.#yaml = parseYaml(text);
    } catch (error) {
      // The library gives no mark for a file with several documents.
      const line = error instanceof YAMLException && error.mark ? error.mark.line + 1 : 1;
      return this.#refuse('syntax', line, error instanceof YAMLException ? error.reason : errorMessage(error));
    }
    const entries = this.#yaml.value;
    if (entries === undefined || entries === null) return this.#refuse('empty');
    if (!Array.isArray(entries)) return this.#refuse('notList');
    for (const entry of entries) {
      if (isMapping(entry)) this.#readEntry(entry);
      else this.#refuse('notMapping');
    }
    if (this.#rowsLeft < 0) this.#refuse('size');
  }

  #refuse(kind: PatchProblem['kind'], line = 1, detail?: string): void {
    this.#patch.problems.push({ kind, place: { file: this.#file, line }, detail });
  }

  #item(fields: Mapping): PatchItem {
    const { id } = fields;
    return {
      id: id && (typeof id === 'string' || typeof id === 'number') ? String(id) : undefined,
      fields,
      inject: injectOf(fields),
      place: (key) => ({ file: this.#file, line: this.#yaml?.lineOf(fields, key) ?? 1 }),
    };
  }

  #readEntry(entry: Mapping): void {
    const item = this.#item(entry);
    if (!entry.insert || item.id) this.#patch.edits.push(item);
    if (!entry.insert) return;
    const { line } = item.place('insert');
    if (!Array.isArray(entry.insert)) return this.#refuse('insertNotList', line);
    const pending = entry.insert.slice(0, Math.max(0, this.#rowsLeft) + 1).map((row: unknown) => ({ row, off: false }));
    for (const { row, off } of pending) {
      if (--this.#rowsLeft < 0) return;
      if (!isMapping(row)) {
        this.#refuse('rowNotMapping', line);
        continue;
      }
      const disabled = off || Boolean(row.disabled);
      this.#addRow(row, disabled);
      const children: unknown[] = row.group && Array.isArray(row.config) ? row.config : [];
      if (pending.length <= MAX_PATCH_ROWS) for (const child of children) pending.push({ row: child, off: disabled });
    }
  }

  #addRow(row: Mapping, disabled: boolean): void {
    const item = this.#item(row);
    const { name } = row;
    if (typeof name !== 'string' || name === '') return this.#refuse('rowWithoutName', item.place('name').line);
    this.#patch.rows.push({ ...item, name, disabled, own: splitSpecifier(name).name === this.#packageName });
  }
}

/** Reads a patch file that is not part of the package, such as the one given to `--patch`. */
export function readPatchText(packageName: string, path: string, text: string): Patch {
  const patch: Patch = { paths: [path], rows: [], edits: [], problems: [] };
  new PatchFileReader(patch, packageName, path).read(text);
  return patch;
}

/** Reads the patch files that a plugin declares. Never throws: what cannot be read is among the `problems`. */
export function readPatch({ name, manifest, files }: PackedPlugin): Patch {
  const declared = [objectField(objectField(manifest, 'dsh'), 'bundle').patch].flat();
  const paths = declared.filter((path) => typeof path === 'string').map((path) => posix.join('.', path));
  const patch: Patch = { paths, rows: [], edits: [], problems: [] };
  for (const path of paths) {
    const text = textIn(files, path);
    if (text !== undefined) new PatchFileReader(patch, name, path).read(text);
  }
  return patch;
}
