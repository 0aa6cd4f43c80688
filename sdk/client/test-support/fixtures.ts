import { join } from 'node:path';
import type { Locator } from 'playwright-core';

export const fixture = (name: string) => join(import.meta.dirname, '../../../fixtures/plugins/sdk', name);

/** The accessible names of the visible buttons in a part of the page, in order. */
export function buttonNames(part: Locator) {
  return part.getByRole('button').evaluateAll((buttons) => buttons.map((button) => button.getAttribute('aria-label')));
}

/** Clicks a button of the showcase or its neighbour, and gives what it printed. */
export async function clickAndRead(button: Locator) {
  const printed = button.page().waitForEvent('console', (message) => message.type() === 'info');
  await button.click();
  return JSON.parse((await printed).text().replace(/^edit /, ''));
}

export const VIEWS = {
  diff: { card: 'diff', diffs: [{ path: 'a.txt', oldText: 'old line\n', newText: 'new line\n' }] },
  terminal: { card: 'terminal', title: 'npm test', output: 'one failure\n', exitCode: 2 },
  read: { card: 'read', path: 'b.txt', offset: 1, lines: [{ number: 1, text: 'first line' }], totalLines: 5 },
  search: { card: 'search', shape: 'paths', paths: ['found.txt'], truncated: true, total: 3 },
  web: { card: 'web', kind: 'fetch', url: 'https://example.test/page', statusCode: 200, truncated: false },
  generic: { card: 'generic', title: 'Summed up', content: [{ type: 'text', text: '<b>plain</b> words' }] },
};
