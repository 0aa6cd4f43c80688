import satisfies from 'semver/functions/satisfies.js';
import { expect, test } from 'vitest';
import { knownHosts } from '../../hosts/known-hosts.ts';
import { renderCompatibility } from '../../report/compat-terminal.ts';
import { analysePlugin } from '../static/analysis/analyse-plugin.ts';
import { pluginWith } from '../static/test-support/plugin-in-memory.ts';
import { judgeCompatibility } from './compatibility.ts';
import { rangeOf } from './range.ts';

const judge = (code: string, fields = {}) =>
  judgeCompatibility(analysePlugin(pluginWith({ 'index.js': code }, fields)));
const USES_CODE_RUNTIME = "\nexport const inject = ['codeRuntime']; export function apply() {}";

test('only a recorded host passes; the others are unknown', async () => {
  const { ok, hosts, problems, range } = await judge('export function apply() {}');
  expect({ ok, problems, range }).toEqual({ ok: true, problems: [], range: '>=0.1.0-rc.8 <0.3.0-0' });
  expect(hosts.map(({ version, status }) => [version, status])).toEqual(
    knownHosts.map(({ version, evidence }) => [version, evidence === 'recorded' ? 'passes' : 'unknown']),
  );
});

test('a break is listed once, with its line, its replacement and a range that leaves it out', async () => {
  const { ok, hosts, problems, range } = await judge(USES_CODE_RUNTIME);
  const broken = hosts.filter(({ status }) => status === 'breaks').map(({ version }) => version);
  expect(ok).toBe(false);
  expect(broken[0]).toBe('0.1.7-rc.1');
  expect(problems).toMatchObject([{ file: 'index.js', line: 2, fix: 'Inject `ptcRuntime`.', hosts: broken }]);
  const admitted = knownHosts.filter(({ version }) => satisfies(version, range ?? '', { includePrerelease: true }));
  expect(admitted.map(({ version }) => version)).toEqual(
    hosts.map(({ version }) => version).filter((version) => !broken.includes(version)),
  );
  expect((await judge(USES_CODE_RUNTIME, { engines: { dsh: range } })).ok).toBe(true);
});

test('a narrow range is refused where the gate is, and the wider one is still suggested', async () => {
  const { ok, hosts, range } = await judge('export function apply() {}', {
    peerDependencies: { '@deepseek-ai/dsh': '0.1.0-rc.8' },
  });
  expect(hosts.find(({ version }) => version === '0.1.5-rc.2')).toMatchObject({ status: 'unknown', declared: false });
  expect(hosts.at(-1)).toMatchObject({ status: 'refused', declared: false });
  expect({ ok, range }).toEqual({ ok: true, range: '>=0.1.0-rc.8 <0.3.0-0' });
});

test('a range that admits no known host fails', async () => {
  expect((await judge('export function apply() {}', { engines: { dsh: '^9' } })).ok).toBe(false);
});

test('a name that no source confirms earns no range', async () => {
  const { hosts, range } = await judge("export const inject = ['database']; export function apply() {}");
  expect(hosts.at(-1)).toMatchObject({ status: 'unknown', unknown: [expect.stringContaining('`database`')] });
  expect(range).toBeNull();
});

test('a change after the newest known host ends the range', async () => {
  const { range } = await judge(
    "export const inject = ['tools']; export const apply = (ctx) => { ctx.tools.schemas(); };",
  );
  expect(range).toBe('>=0.1.0-rc.8 <0.2.3-alpha.3');
});

test('versions that work on both sides of a gap give two spans', () => {
  expect(rangeOf(['1.0.0', '1.1.0', '1.2.0'], (version) => version !== '1.1.0')).toBe(
    '>=1.0.0 <1.1.0 || >=1.2.0 <1.3.0-0',
  );
});

test("a plugin's text cannot steer the terminal", async () => {
  const text = renderCompatibility([await judge("import '\\u001b[2Jgone'; export function apply() {}")]);
  expect(text).toContain('[2Jgone');
  expect(text).not.toContain('\u001B');
});
