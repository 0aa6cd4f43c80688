import type { TestHost, TestSession } from 'dsh-plugin-kit/testing';
import { awkwardSessions, expect, test, testContracts } from 'dsh-plugin-kit/vitest';

const REMOVED = '[The user removed a round here.]';

/** Sends a prompt, and gives its message id. */
async function say(session: TestSession, text: string) {
  const { entries } = await session.prompt(text);
  return entries.find(({ event }) => event.type === 'user/message')?.event.data.id;
}

async function forget(host: TestHost, session: TestSession, messageId: unknown) {
  const body = JSON.stringify({ sessionId: session.id, messageId });
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
  return (await host.fetch('/api/plugins/__ID__/forget', request)).json();
}

test('the model sees one line in place of a round and its tool calls', async ({ host, session }) => {
  session.script({ toolCalls: [{ name: 'read', arguments: { file_path: 'notes.txt' } }] }, { text: 'No notes.' });
  const messageId = await say(session, 'Read my notes.');

  expect(await forget(host, session, messageId)).toMatchObject({ ok: true });
  await session.prompt('Start again.');

  expect(session).toHaveSentToModel([{ text: REMOVED }, { text: 'Start again.' }]);
  expect(await forget(host, session, messageId)).toMatchObject({ error: { code: 'not-in-context' } });
});

test.for(awkwardSessions)('a session stays valid: %s', async (name, { host, seed }) => {
  const session = await seed(name);

  expect(await forget(host, session, await say(session, 'Forget me.'))).toMatchObject({ ok: true });

  expect((await session.prompt('Go on.')).outcome).toBe('completed');
  await expect(session).toBeValidSession();
});

test('the button asks first, and the chat then marks the round', async ({ session, page }) => {
  await session.prompt('A wrong turn');

  await page.getByRole('button', { name: 'Forget this round' }).click();
  await page.getByRole('button', { name: 'Forget', exact: true }).click();
  await page.getByText('Forgotten:').nth(1).waitFor();

  await session.prompt('A better one');
  expect(session).toHaveSentToModel([{ text: REMOVED }, { text: 'A better one' }]);
});

// `dsh-kit test` cannot know how to make this plugin write. With a scenario, the contracts see a replacement, and prove
// that its session still loads once the plugin is removed.
testContracts({
  strict: true,
  browser: false,
  async scenario(host) {
    const session = await host.createSession();
    expect(await forget(host, session, await say(session, 'Forget me.'))).toMatchObject({ ok: true });
  },
});
