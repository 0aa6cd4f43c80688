import { expect, test } from 'dsh-plugin-kit/vitest';

const call = { name: 'sort_lines', arguments: { text: 'pear\napple' } };

test('the model gets the sorted lines, and the user a diff card', async ({ session }) => {
  session.script({ toolCalls: [call] }, { text: 'Sorted.' });

  const turn = await session.prompt('Sort my list.');

  expect(turn).toShowCard('sort_lines', { card: 'diff', diffs: [{ newText: 'apple\npear' }] });
  expect(session).toHaveSentToModel([{ role: 'user' }, { role: 'assistant' }, { role: 'tool', text: 'apple\npear' }]);
});

test('the card opens in the chat', async ({ session, page }) => {
  session.script({ toolCalls: [call] }, { text: 'Sorted.' });
  await session.prompt('Sort my list.');

  await page.locator('[data-chat-call-id]').getByRole('button').first().click();

  expect(await page.locator('[data-diff]').innerText()).toContain('apple');
});
