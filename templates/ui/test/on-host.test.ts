import { expect, test } from 'dsh-plugin-kit/vitest';

test('Copy as quote puts the prompt on the clipboard', async ({ session, page }) => {
  await session.prompt('First\nSecond');

  await page.getByRole('button', { name: 'Copy as quote' }).first().click();

  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('> First\n> Second');
});

test('Fold hides the rest of a reply from the user, but not from the model', async ({ session, page }) => {
  const reply = 'In short: yes.\n\nThe long story.';
  session.script({ text: reply });
  await session.prompt('Is it so?');

  await page.getByRole('button', { name: 'Fold', exact: true }).click();
  await page.getByText('The long story.').waitFor({ state: 'detached' });
  await session.prompt('Go on.');
  expect(session).toHaveSentToModel([{ text: 'Is it so?' }, { text: reply }, { text: 'Go on.' }]);

  await page.getByRole('button', { name: 'Unfold' }).click();
  await page.getByText('The long story.').waitFor();
});
