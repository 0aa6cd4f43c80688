import { expect, test } from 'vitest';
import { newestRecordedHost } from '../../hosts/known-hosts.ts';
import { HostApi } from '../../surface/host-api.ts';
import { packFolder } from '../static/test-support/pack-fixture.ts';
import { CHECKLIST_PROFILE, pinsBeside } from './checklist-profile.ts';

test('the profile pins thinking on, and the whole fs stack', () => {
  expect(CHECKLIST_PROFILE).toEqual([
    { id: 'llm-deepseek', config: { thinking: 'enabled' } },
    { id: 'fs-sandbox', disabled: false },
    { id: 'fs-observation-policy', disabled: false },
    { id: 'agent-presets', config: { default: 'standard' } },
  ]);
});

test('each pin names a row of the recorded host, which would skip any other in silence', () => {
  const host = new HostApi(newestRecordedHost().version);
  expect(CHECKLIST_PROFILE.filter(({ id }) => host.find('row', id).status !== 'present')).toEqual([]);
});

test('a row that the plugin edits is not pinned', async () => {
  const plugin = await packFolder('fixtures/plugins/static/healthy-client');
  const patch = Buffer.from('- id: llm-deepseek\n  config: { maxTokens: 100 }\n');
  const editing = { ...plugin, files: new Map([...plugin.files, ['cordis.patch.yml', patch]]) };
  expect(pinsBeside([plugin])).toEqual(CHECKLIST_PROFILE);
  expect(pinsBeside([plugin, editing])).toEqual(CHECKLIST_PROFILE.slice(1));
});
