// A sample is a ts or tsx block. One that imports from the kit is taken as it is, and any other is a fragment, which
// gets the imports that it needs. A first line such as "// src/api.ts" lets later samples of the page import it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseSync } from 'oxc-parser';

const BLOCK = /^( *)```(ts|tsx|typescript)\n(.*?)^\1```/gms;
const FILE_NAME = /^\/\/ ([\w/.-]+\.tsx?)\b/;
const SUBPATHS = ['contracts', 'session', 'host', 'client', 'testing', 'vitest'];

const moduleOf = new Map([
  ['describe', 'vitest'],
  ['it', 'vitest'],
]);
for (const subpath of SUBPATHS) {
  const specifier = `dsh-plugin-kit/${subpath}`;
  // Read and not imported: the client's needs a browser.
  const path = createRequire(import.meta.url).resolve(specifier);
  const exported = parseSync(path, readFileSync(path, 'utf8')).module.staticExports.flatMap(({ entries }) => entries);
  for (const { exportName } of exported) moduleOf.set(exportName.name ?? '', specifier);
}

function importsFor(code: string) {
  if (/^(import .*|\}) from 'dsh-plugin-kit\//m.test(code)) return '';
  const isBound = (name: string) => new RegExp(`(const|let|function|import) (\\{[^}]*)?\\b${name}\\b`).test(code);
  const needed = [...new Set(code.match(/\w+/g))].filter((name) => moduleOf.has(name) && !isBound(name));
  const imports = needed.map((name) => `import { ${name} } from '${moduleOf.get(name)}';`);
  if (code.includes('Type.') && !code.includes("'typebox'")) imports.push("import * as Type from 'typebox';");
  return imports.join(' ');
}

/** The samples of a page as source files, in which each line has the number that it has in the page. */
export function samplesIn(page: string, text: string) {
  const files: Record<string, string> = {};
  for (const { 2: language, 3: code = '', index } of text.matchAll(BLOCK)) {
    const line = text.slice(0, index).split('\n').length;
    const named = FILE_NAME.exec(code)?.[1];
    const name = named && !files[`${page}/${named}`] ? named : `src/${line}.${language === 'tsx' ? 'tsx' : 'ts'}`;
    files[`${page}/${name}`] = importsFor(code) + '\n'.repeat(line) + code;
  }
  return files;
}
