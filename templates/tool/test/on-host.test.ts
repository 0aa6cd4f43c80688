import { startHost } from 'dsh-plugin-kit/testing';
import { expect, test } from 'vitest';

// The first run downloads a host.
test('the model gets the sorted lines, and the user a diff card', { timeout: 300_000 }, async () => {
  await using host = await startHost({ plugins: ['.'] });
  const session = await host.createSession();
  session.script({ toolCalls: [{ name: 'sort_lines', arguments: { text: 'pear\napple' } }] }, { text: 'Sorted.' });

  const turn = await session.prompt('Sort my list.');

  expect(session.requests.at(-1)?.messages.at(-1)?.text).toBe('apple\npear');
  expect(turn.toolResults).toMatchObject([{ meta: { card: 'diff', diffs: [{ newText: 'apple\npear' }] } }]);
});
