// A template is a folder in templates/, laid over templates/common.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KitError } from '../../contracts/kit-error.ts';
import { kitPath } from '../kit-paths.ts';
import { formatManifest, isObject, parseManifest, stringField } from '../manifest.ts';
import { relativePosix } from '../portable-paths.ts';
import { fillTokens } from './render.ts';

const COMMON = 'common';

// npm would drop some of these from the kit's tarball, and tools would obey the others where they are stored.
const STORED_UNDER_OTHER_NAMES: Record<string, string> = {
  _gitignore: '.gitignore',
  '_package.json': 'package.json',
  '_pnpm-workspace.yaml': 'pnpm-workspace.yaml',
  '_tsconfig.json': 'tsconfig.json',
  '_vitest.config.ts': 'vitest.config.ts',
};

export interface TemplateInfo {
  name: string;
  description: string;
}

export function listTemplates(): TemplateInfo[] {
  return readdirSync(kitPath('templates'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== COMMON)
    .map(({ name }) => {
      const path = kitPath('templates', name, '_package.json');
      return { name, description: stringField(parseManifest(readFileSync(path), path), 'description') ?? '' };
    });
}

function requireTemplate(name: string): void {
  const names = listTemplates().map((template) => template.name);
  if (names.includes(name)) return;
  throw new KitError(
    'usage',
    `There is no template named ${JSON.stringify(name)}.`,
    `Use one of: ${names.join(', ')}.`,
  );
}

function readLayer(name: string): Map<string, string> {
  const root = kitPath('templates', name);
  const files = new Map<string, string>();
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const stored = relativePosix(root, path);
    files.set(STORED_UNDER_OTHER_NAMES[stored] ?? stored, readFileSync(path, 'utf8'));
  }
  return files;
}

function mergeObjects(base: Record<string, unknown>, overlay: Record<string, unknown>): Record<string, unknown> {
  const merged = { ...base };
  for (const [key, value] of Object.entries(overlay)) {
    const earlier = base[key];
    merged[key] = isObject(earlier) && isObject(value) ? mergeObjects(earlier, value) : value;
  }
  return merged;
}

/** JSON is merged, a README goes into the common one, and any other file replaces its namesake. */
function overlayFile(path: string, common: string, own: string): string {
  if (path === 'README.md') return fillTokens(common, { ABOUT: own.trim() });
  if (!path.endsWith('.json')) return own;
  return formatManifest(mergeObjects(parseManifest(Buffer.from(common), path), parseManifest(Buffer.from(own), path)));
}

/** The text of each file of a new plugin, by its relative path, with tokens still in place. */
export function readTemplate(name: string): Map<string, string> {
  requireTemplate(name);
  const files = readLayer(COMMON);
  for (const [path, own] of readLayer(name)) {
    const common = files.get(path);
    files.set(path, common === undefined ? own : overlayFile(path, common, own));
  }
  return files;
}
