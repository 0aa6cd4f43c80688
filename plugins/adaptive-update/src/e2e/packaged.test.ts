// The plugin on a DSH that was installed as a package, where it cannot update anything.
import { existsSync } from 'node:fs';
import { expect, testContracts, testWith } from 'dsh-plugin-kit/vitest';
import { API } from '../test-support/product.ts';
import { ENGLISH, openSettings, photograph } from '../test-support/settings-page.ts';
import { LOCAL_REMOTE } from '../test-support/template.ts';

const test = testWith({ patch: LOCAL_REMOTE, timeoutMs: 120_000 });

testContracts({ strict: true });

test('refuses to start, naming the cause, and answers only on loopback', async ({ host }) => {
  const start = await host.fetch(`${API}/start`, { method: 'POST' });
  expect([start.status, (await start.json()).error.code]).toEqual([409, 'no-source-checkout']);
  expect(await (await host.fetch(`${API}/idle`)).json()).toMatchObject({ idle: true });

  const proxied = await host.fetch(`${API}/state`, { headers: { 'x-forwarded-for': '127.0.0.2' } });
  expect(proxied.status).toBe(403);
});

test('keeps the preference outside DSH Home, across a restart', async ({ host }) => {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"enabled":true}' };
  await host.fetch(`${API}/automatic`, request);
  await host.restart();

  const { value: state } = await (await host.fetch(`${API}/state`)).json();
  expect(state.automatic).toBe(true);
  expect(existsSync(`${state.stateDir}/preference.json`)).toBe(true);
  expect(state.stateDir).not.toContain(`${host.dshHome}/`);
});

test('explains itself on its page, which goes with the plugin', async ({ host, session, page, openPage }) => {
  const section = await openSettings(page, ENGLISH);
  expect(await section.getByRole('alert').innerText()).toContain('does not run from a source checkout');
  expect(await section.getByRole('button', { name: 'Update now' }).isDisabled()).toBe(true);
  await photograph(page, 'packaged');
  await page.close();

  await host.restart({ remove: ['dsh-kit-adaptive-update'] });
  const later = await openPage(session);
  await later.getByRole('button', { name: 'Settings', exact: true }).click();
  await later.getByRole('dialog').waitFor();
  expect(await later.getByText(ENGLISH.title).count()).toBe(0);
});
