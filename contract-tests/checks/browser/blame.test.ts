import { expect, test } from 'vitest';
import { packFolder } from '../static/test-support/pack-fixture.ts';
import { allBrowserContracts, allChecklistItems } from './all-browser-contracts.ts';
import type { Baseline } from './baseline.ts';
import { errorIdentity } from './error-identity.ts';
import { PluginFrames } from './plugin-frames.ts';
import type { Visit } from './visit.ts';

const plugin = await packFolder('fixtures/plugins/static/healthy-client');

function verdictOf(id: string, seen: Partial<Visit>, bare: Partial<Baseline> = {}) {
  const visit = {
    errors: [],
    registrations: [],
    observations: {},
    sawSettings: true,
    screenshots: [],
    turns: [],
    ...seen,
  };
  const baseline = { shown: [], errors: [], opensSettings: true, offer: undefined, ...bare };
  const context = { plugin, host: '0.1.0-rc.8', visit, baseline, frames: new PluginFrames(plugin, []), companions: [] };
  return allBrowserContracts.find((contract) => contract.id === id)!.check(context);
}

const anError = [expect.objectContaining({ severity: 'error' })];

test('the checklist has items 1 to 12', () => {
  expect(allChecklistItems.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
});

test("a missing item is the plugin's error only if the bare host shows it", () => {
  const id = 'checklist/diff-card';
  const visit = { observations: { [id]: { seen: false, evidence: [] } } };
  expect(verdictOf(id, visit, { shown: [id] })).toEqual(anError);
  expect(verdictOf(id, visit)).toEqual({ skipped: 'The host does not show this with no plugin either.' });
});

test("an error that the bare host has too is not the plugin's, whatever its ids and ports", () => {
  const visit = { errors: [{ text: 'Error: lost 1a2b3c4d on port 4000', during: 'loading' }] };
  expect(verdictOf('page/no-errors', visit)).toEqual(anError);
  expect(verdictOf('page/no-errors', visit, { errors: [errorIdentity('Error: lost ffe0a1b2 on port 51')] })).toEqual(
    [],
  );
});

test('Settings must open only where the bare host opens it', () => {
  expect(verdictOf('page/no-errors', { sawSettings: false })).toEqual(anError);
  expect(verdictOf('page/no-errors', { sawSettings: false }, { opensSettings: false })).toEqual([]);
});

test('a waiting client half is a warning only if it has done nothing else', () => {
  const client = { failures: [], awaited: ['themes'], effects: 0, slots: [], declaredSlots: [] };
  expect(verdictOf('client/starts', { client })).toEqual([expect.objectContaining({ severity: 'warning' })]);
  expect(verdictOf('client/starts', { client: { ...client, effects: 1 } })).toEqual([]);
});

test('in a script that joins many client halves, only the lines of its own are the plugin', () => {
  const url = 'http://127.0.0.1:1/plugins/??a/client.js,healthy-client/client.js,z/client.js&rev=1';
  const at = (line: number) => `Error\n    at apply (${url}:${line}:5)`;
  const lines = { a: 1, 'healthy-client': 100, z: 120 };
  const frames = new PluginFrames(
    plugin,
    Object.entries(lines).map(([id, line]) => ({ id, stack: at(line) })),
  );
  expect([99, 100, 119, 120].map((line) => frames.isIn(at(line)))).toEqual([false, true, true, false]);
  expect(frames.asInstalled(at(109))).toContain('/healthy-client/client.js:10:5');
});
