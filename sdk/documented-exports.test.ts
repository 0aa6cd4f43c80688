import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSync } from 'oxc-parser';
import { expect, test } from 'vitest';

function namesOf(declaration) {
  return (declaration.declarations ?? [declaration]).map(({ id }) => id.name);
}

/** Each name that a module exports, with the comment above its first declaration. */
function documentationOf(file) {
  const source = readFileSync(file, 'utf8');
  const { program, comments } = parseSync(file, source);
  const found = new Map();
  for (const node of program.body.filter(({ type }) => type.startsWith('Export'))) {
    const imported = node.source ? documentationOf(join(dirname(file), node.source.value)) : new Map();
    const above = comments.find(({ end }) => end <= node.start && source.slice(end, node.start).trim() === '');
    if (node.type === 'ExportAllDeclaration') for (const [name, text] of imported) found.set(name, text);
    for (const { local, exported } of node.specifiers ?? []) found.set(exported.name, imported.get(local.name) ?? '');
    for (const name of node.declaration ? namesOf(node.declaration) : []) {
      if (!found.has(name)) found.set(name, above?.value ?? '');
    }
  }
  return found;
}

test.each(['host', 'client', 'contracts'])('every export of /%s has a description and an example', (subpath) => {
  const documentation = [...documentationOf(join(import.meta.dirname, subpath, 'index.ts'))];
  const descriptionThenExample = /^\*[\s*]*[^\s*@].*@example[\s*]+[^\s*]/s;
  expect(documentation.length).toBeGreaterThan(20);
  expect(documentation.filter(([, text]) => !descriptionThenExample.test(text)).map(([name]) => name)).toEqual([]);
});
