import { expect, testWith } from './index.ts';

const test = testWith({ plugins: ['fixtures/plugins/sdk/client-showcase'], handlers: [] });
test('card', async ({ session, host, page }) => {
  session.script({ toolCalls: [{ name: 'show_card', arguments: { view: '{"card":"terminal","output":"x"}' } }] });
  const turn = await session.prompt('Go');
  expect(turn).toShowCard('show_card', { card: 'terminal' });
  expect(session).toHaveSentToModel([{ text: 'Go' }, { role: 'assistant' }, { text: 'shown' }]);
  await expect(session).toBeValidSession();
  await page.getByText('Reply from the scripted model.').first().waitFor();
  await expect(host).toReleaseResources();
});
test('fails', async ({ session }) => {
  await session.prompt('Go');
  expect(session).toHaveSentToModel([{ text: 'Gone' }]);
});
test('unused', async ({ session }) => {
  session.script({ text: 'x' });
});
