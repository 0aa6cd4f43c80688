import { join } from 'node:path';
import type { Page } from 'playwright-core';

export const ENGLISH = { settings: 'Settings', title: 'Continuous Adaptation' };
export const CHINESE = { settings: '设置', title: '持续适配' };

export async function openSettings(page: Page, { settings, title }: typeof ENGLISH) {
  await page.getByRole('button', { name: settings, exact: true }).click();
  await page.getByRole('button', { name: title }).click();
  return page.getByRole('region', { name: title });
}

/** Saves what the page looks like, if UPDATE_SCREENSHOTS names a folder. */
export async function photograph(page: Page, name: string): Promise<void> {
  const folder = process.env.UPDATE_SCREENSHOTS;
  if (folder) await page.getByRole('dialog').screenshot({ path: join(folder, `${name}.png`) });
}
