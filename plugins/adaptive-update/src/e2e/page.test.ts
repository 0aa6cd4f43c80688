import { launchBrowser, openPage, skipWithoutBrowser } from 'dsh-plugin-kit/testing';
import { describe, expect, it } from 'vitest';
import { NOT_LINUX, rewrite, useProducts } from '../test-support/expectations.ts';
import { CORE, core, DAMAGE_DATA_AND_CRASH, PREPARE } from '../test-support/product-source.ts';
import { CHINESE, ENGLISH, openSettings, photograph } from '../test-support/settings-page.ts';

describe.skipIf(NOT_LINUX || skipWithoutBrowser())('the Settings page', () => {
  const products = useProducts();

  it('follows an update through a cancellation, a conflict, the restart and a rollback', async () => {
    const product = await products.start({ local: { [CORE]: core(1, { greeting: '<b>Howdy</b>' }) } });
    await using browser = await launchBrowser();
    await using tab = await openPage(browser, product);
    const section = await openSettings(tab.page, ENGLISH);
    const update = section.getByRole('button', { name: 'Update now' });
    const capsule = section.getByRole('switch', { name: 'Automatic updates · every 6 hours' });

    expect(await capsule.isChecked()).toBe(false);
    await capsule.click();
    await section.getByText(/Checked .* Already up to date/).waitFor();

    product.publish({ [CORE]: core(2, { greeting: 'Hi' }) });
    product.model.script({ stall: true });
    await update.click();
    await section.getByRole('status').getByText('The agent is adapting').waitFor();
    expect(await section.getByRole('list', { name: 'Conflicts' }).innerText()).toBe(CORE);
    expect(Number(await section.getByRole('progressbar').getAttribute('value'))).toBeGreaterThan(0);
    expect(await update.isDisabled()).toBe(true);
    await photograph(tab.page, 'running');
    await section.getByRole('button', { name: 'Cancel update' }).click();
    await section.getByRole('heading', { name: 'Cancelled. Nothing changed' }).waitFor();

    product.model.clearScripts();
    product.model.script(...rewrite(CORE, core(2, { greeting: '<b>Howdy</b>' })));
    await update.click();
    await section.getByRole('heading', { name: 'Updated', exact: true }).waitFor({ timeout: 120_000 });
    expect(await section.locator('.au-diff').innerText()).toContain("return '<b>Howdy</b>, '");
    await section.getByRole('button', { name: 'Reload page' }).waitFor();
    expect(await capsule.isChecked()).toBe(true);
    await photograph(tab.page, 'updated');
    expect(tab.errors).toEqual([]);

    await using chineseTab = await openPage(browser, product, { locale: 'zh', colorScheme: 'dark' });
    const chinese = await openSettings(chineseTab.page, CHINESE);
    expect(await chinese.getByRole('switch', { name: '自动更新 · 每 6 小时' }).isChecked()).toBe(true);
    await photograph(chineseTab.page, 'updated.zh');
    product.publish({ [PREPARE]: DAMAGE_DATA_AND_CRASH, [CORE]: core(3, { greeting: 'Hi' }) });
    await chinese.getByRole('button', { name: '立即更新' }).click();
    await chinese.getByRole('heading', { name: '已回滚到上一版本' }).waitFor({ timeout: 120_000 });
    expect(await chinese.getByRole('alert').innerText()).toMatch(/新版本未能就绪[^]*this release cannot boot/);
    await photograph(chineseTab.page, 'rolled-back.zh');
  });
});
