import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import { check, clientBundle, PATCH, pluginWith, RECORDED } from './test-support/plugin-in-memory.ts';

const settings = { seed: Number(process.env.FUZZ_SEED ?? 6), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };

/** Whatever the input, each check must end, and each finding must say what, where and how to fix it. */
async function incompleteFindings(plugin: PackedPlugin) {
  const results = [...(await check(plugin, { host: RECORDED })), ...(await check(plugin, { host: '0.2.3-alpha.2' }))];
  return results
    .flatMap(({ findings }) => findings)
    .filter(({ message, fix, impact, file }) => !message || !fix || !impact || !file);
}

function valuesOf(keys: string[], texts: string[]) {
  const key = fc.constantFrom(...keys, '__proto__', 'constructor');
  return fc.letrec<{ value: unknown }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, false, 0, 1, '', 'constructor', ...texts),
      fc.string({ maxLength: 4 }),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 5 }),
    ),
  })).value;
}

test('any manifest', async () => {
  const fields =
    'name version type main exports imports dsh dshKit engines icon scripts dependencies peerDependencies'.split(' ');
  const inner = 'bundle patch client platform external waive node dsh . ./client ./* #a default @deepseek-ai/dsh'.split(
    ' ',
  );
  const value = valuesOf(inner, [
    './index.js',
    './client.js',
    './cordis.patch.yml',
    'web',
    '^0.2.0',
    '#a',
    'demo',
    '..',
    './%',
  ]);
  const files = { 'client.js': clientBundle(''), 'index.js': "import '#a'; import 'demo/x';" };
  const manifests = fc.dictionary(fc.constantFrom(...fields), value);
  await fc.assert(
    fc.asyncProperty(manifests, async (manifest) => {
      expect(await incompleteFindings(pluginWith(files, manifest))).toEqual([]);
    }),
    settings,
  );
});

test('any patch', async () => {
  const value = valuesOf('insert id name config group disabled inject mode'.split(' '), [
    'demo',
    'tools',
    'demo/..',
    '@',
  ]);
  const pieces = fc.constantFrom(
    '- ',
    'insert:',
    'id: ',
    'name: ',
    'demo',
    '\n',
    '  ',
    '!!js ',
    '&a ',
    '*a',
    '[',
    ']',
    '{',
    '}',
    ',',
    '"',
    '\0',
    PATCH,
  );
  const texts = fc.oneof(
    fc.array(value).map((entries) => JSON.stringify(entries)),
    fc.array(value).map((insert) => JSON.stringify([{ insert }])),
    fc.array(pieces, { maxLength: 20 }).map((parts) => parts.join('')),
  );
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      expect(await incompleteFindings(pluginWith({ 'cordis.patch.yml': text }))).toEqual([]);
    }),
    settings,
  );
});

test('any code, however its values refer to one another', async () => {
  const { expression } = fc.letrec<{ expression: string }>((tie) => {
    const forms = [
      ...'A.inject|A.apply|A.root|A[B]|A(B)|new (A)(B)|[...A, B]|{ ...A, apply: B }|{ inject: A }|(c) => A|A ?? B|a = A'.split(
        '|',
      ),
      ...'A.plugin(B)|A.inject(B, b)|A.on("session/event", B)|A.slots.register(B)|Object.assign(A, B)|require(A)'.split(
        '|',
      ),
      'class extends (A) { static inject = B; constructor(c) { super(c); this.ctx = c; } }',
    ];
    const compound = fc.tuple(fc.constantFrom(...forms), tie('expression'), tie('expression'));
    return {
      expression: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('a', 'b', 'c', 'module.exports', '"tools"', '"./index.js"', 'this'),
        compound.map(([form, a, b]) => `(${form.replaceAll(/\b[AB]\b/g, (name) => (name === 'A' ? a : b))})`),
      ),
    };
  });
  const programs = fc.tuple(expression, expression, expression, expression);
  await fc.assert(
    fc.asyncProperty(programs, async ([a, b, body, inject]) => {
      const code = `var a = ${a}, b = ${b}; module.exports = { inject: ${inject}, apply(c) { ${body}; a(c); b(c); } };`;
      const plugin = pluginWith({ 'index.js': code, 'client.js': clientBundle(code) }, { type: 'commonjs' });
      expect(await incompleteFindings(plugin)).toEqual([]);
    }),
    settings,
  );
});
