import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import { type PatchRow, readPatch } from './read-patch.ts';

export type InsertedRow = Pick<PatchRow, 'id' | 'name' | 'disabled' | 'own'>;

/** The rows that a plugin's patch inserts, those inside groups included. None when the patch cannot be read. */
export function insertedRows(plugin: PackedPlugin): InsertedRow[] {
  return readPatch(plugin).rows.map(({ id, name, disabled, own }) => ({ id, name, disabled, own }));
}
