import { describe, expect, it, vi } from 'vitest';
import { runStaticChecks } from '../../contract-tests/checks/static/run-static-checks.ts';
import { knownHosts } from '../../contract-tests/hosts/known-hosts.ts';
import { skipWithoutBrowser } from '../../contract-tests/testing.ts';
import { resolvePlugin } from '../tooling/resolve-plugin.ts';
import { createScratch } from '../tooling/scratch.ts';
import { buttonNames, fixture, VIEWS } from './test-support/fixtures.ts';
import { liveApp, rows } from './test-support/live-app.ts';

it('passes the static checks on every known host', async () => {
  using scratch = createScratch('client-static');
  const plugin = await resolvePlugin(fixture('client-showcase'), scratch.path);
  for (const { version } of knownHosts) {
    const results = await runStaticChecks(plugin, { host: version, strict: true });
    expect(
      results.filter(({ outcome }) => outcome === 'failed'),
      version,
    ).toEqual([]);
  }
});

async function clientBundle(name: string) {
  using scratch = createScratch('client-size');
  const { files } = await resolvePlugin(fixture(name), scratch.path);
  return Buffer.from(files.get('lib/client.js') ?? []);
}

it('keeps the showcase bundle under 30 KB, and bundles only what is imported', async () => {
  expect((await clientBundle('client-showcase')).length).toBeLessThan(30_000);
  const small = (await clientBundle('client-failed-start')).toString();
  expect(small).toContain('dshKitActions');
  expect(small).not.toMatch(/dsh-kit-(editor|tool|hidden|replacement)/);
});

describe.skipIf(skipWithoutBrowser())('client helpers on the real host', () => {
  const app = liveApp(['client-showcase', 'client-neighbour', 'client-failed-start']);
  const failedStart = expect.stringContaining('client-failed-start failed to start: Error: apply gave up');

  it('starts the app though one plugin throws, and undoes what that one registered', async () => {
    await using tab = await app.open({ sessionId: (await app.converse('One')).id, locale: 'zh' });
    const user = rows(tab.page, 'user');
    await user.waitFor();
    expect(await buttonNames(user)).toEqual(['复制', '编辑', '隐藏本轮', 'Star']);
    expect(await user.innerText()).not.toContain('left over');
    expect(tab.errors).toEqual([failedStart]);
  });

  it("reports the host's failure screen, which a throw outside defineClient leads to", async () => {
    const { browser } = app;
    const newContext = browser.newContext.bind(browser);
    const body = `__ModuleLoader__.load({ id: 'client-failed-start', factory: () => ({ apply() { throw new Error('raw') } }) })`;
    vi.spyOn(browser, 'newContext').mockImplementationOnce(async (options) => {
      const context = await newContext(options);
      await context.route('**/client-failed-start/client.js*', (route) =>
        route.fulfill({ body, contentType: 'text/javascript' }),
      );
      return context;
    });
    await expect(app.open({})).rejects.toThrow(/did not start.*Failed to load plugins.*client-failed-start/);
  });

  it('draws every card: by the host where it can, and by the helper when asked', async () => {
    const session = await app.host.createSession();
    const calls = ['show_card', 'show_card_always'].flatMap((name) =>
      Object.values(VIEWS).map((view) => ({ name, arguments: { view: JSON.stringify(view) } })),
    );
    session.script({ toolCalls: calls }, { text: 'Done' });
    await session.prompt('Show them');
    await using tab = await app.open({ sessionId: session.id });
    await tab.page.getByText('Done', { exact: true }).waitFor();
    for (const row of await tab.page.locator('[data-tool] [data-disclosure-row]').all()) await row.click();

    const drawn = [
      /old line[^]*new line/,
      /npm test[^]*2[^]*one failure/,
      /b\.txt[^]*first line/,
      /found\.txt/,
      /HTTP 200/,
    ];
    for (const cards of ['[data-tool=show_card]:not(.dsh-kit-tool)', '.dsh-kit-tool[data-tool=show_card_always]']) {
      // The collapsed line holds the arguments, and with them every expected word.
      const bodies = await tab.page.locator(`${cards} [data-disclosure-row] + *`).allInnerTexts();
      expect(bodies.slice(0, -1)).toEqual(drawn.map((pattern) => expect.stringMatching(pattern)));
      expect(await tab.page.locator(`${cards} [data-diff]`).count()).toBe(1);
    }
    expect(await tab.page.locator('.dsh-kit-tool-text').last().innerText()).toBe('<b>plain</b> words');
    expect(tab.errors).toEqual([failedStart]);
  });

  it('adds settings pages, contains a broken one, opens a new session and follows the language', async () => {
    await using tab = await app.open({ sessionId: (await app.converse('One')).id });
    const { page } = tab;
    const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
    await click('Settings');
    await click('Broken page');
    expect(await page.getByRole('alert').innerText()).toContain('This page failed');

    await click('Showcase');
    await page.getByRole('textbox', { name: 'Session id' }).fill('not-yet-created');
    await click('Open session');
    await click('Go');
    await app.host.rpc('session.create', { sessionId: 'not-yet-created', cwd: app.host.workspace });
    await app.host.session('not-yet-created').prompt('In the new session');
    await rows(page, 'user').getByText('In the new session').waitFor();

    await click('Settings');
    await click('English');
    await page.getByText('中文').click();
    await page.getByRole('button', { name: '示例' }).waitFor();
    expect(await buttonNames(rows(page, 'user'))).toContain('编辑');
  });
});
