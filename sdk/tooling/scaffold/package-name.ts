import { isBuiltin } from 'node:module';
import { basename, dirname, resolve } from 'node:path';

const MAX_NAME_LENGTH = 214;

/** Why npm or Node would not take this name, if they would not. */
export function packageNameProblem(name: string): string | undefined {
  if (!/^(@[a-z\d][a-z\d._-]*\/)?[a-z\d][a-z\d._-]*$/.test(name)) {
    return 'Use lower-case letters, digits, ".", "_" and "-", as in dsh-notes or @acme/dsh-notes.';
  }
  if (name.length > MAX_NAME_LENGTH) return `Use at most ${MAX_NAME_LENGTH} characters.`;
  if (isBuiltin(name)) return `Node has a module of that name, which the host would load instead. Try dsh-${name}.`;
  return undefined;
}

export function slug(text: string): string {
  return text
    .toLowerCase()
    .replaceAll(/[^a-z\d._]+/g, '-')
    .replaceAll(/^[._-]+|-+$/g, '');
}

/** A valid name for a plugin in this folder. A folder inside `@scope/` gives a scoped one. */
export function packageNameFor(folder: string): string {
  const dir = resolve(folder);
  const parent = basename(dirname(dir));
  const scope = parent.startsWith('@') && slug(parent) ? `@${slug(parent)}/` : '';
  const name = scope + (slug(basename(dir)) || 'dsh-plugin');
  return isBuiltin(name) ? `dsh-${name}` : name;
}
