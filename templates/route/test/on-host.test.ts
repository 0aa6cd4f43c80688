import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestHost } from 'dsh-plugin-kit/testing';
import { expect, test } from 'dsh-plugin-kit/vitest';

const folderOn = (host: TestHost) => join(host.dshHome, 'plugin-data', '__ID__');

async function add(host: TestHost, text: string) {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ text }) };
  return (await host.fetch('/api/plugins/__ID__/add', request)).json();
}

// The tests share a host, and so what the plugin has stored.
test.beforeEach(({ host }) => rmSync(folderOn(host), { recursive: true, force: true }));

test('a snippet outlasts the plugin, which leaves nothing running', async ({ host }) => {
  await add(host, 'Review this diff.');

  await expect(host).toReleaseResources();

  expect(await add(host, 'Explain it.')).toEqual({ ok: true, value: ['Explain it.', 'Review this diff.'] });
});

test('refuses a blank or repeated snippet', async ({ host }) => {
  await add(host, 'Once');

  expect(await add(host, 'Once')).toMatchObject({ error: { code: 'duplicate' } });
  expect(await add(host, ' ')).toMatchObject({ error: { code: 'invalid-input' } });
});

test('does not overwrite a file that it cannot read', async ({ host }) => {
  const file = join(folderOn(host), 'snippets.json');
  mkdirSync(folderOn(host), { recursive: true });
  writeFileSync(file, '{ "snip');

  expect(await add(host, 'New')).toMatchObject({ error: { code: 'unreadable' } });
  expect(readFileSync(file, 'utf8')).toBe('{ "snip');
});

test('the Settings page saves and removes a snippet', async ({ page }) => {
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Snippets' }).click();
  await page.getByLabel('New snippet').fill('Write <b>tests</b> first.');
  await page.getByRole('button', { name: 'Save' }).click();

  expect(await page.locator('.plugin-__ID__ li').innerText()).toBe('Write <b>tests</b> first.');

  await page.getByRole('button', { name: 'Remove' }).click();
  await page.getByText('No snippets yet.').waitFor();
});
