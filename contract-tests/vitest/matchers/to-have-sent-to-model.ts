import type { MatcherState } from 'vitest';
import { isHostContext } from '../../harness/host-context.ts';
import type { TestSession } from '../../harness/test-session.ts';
import type { RequestMessage } from '../../model/model-request.ts';
import { matchSubset, type Subset, type Verdict } from './matcher.ts';

export function toHaveSentToModel(
  this: MatcherState,
  session: TestSession,
  expected: Subset<RequestMessage>[],
): Verdict {
  if (!Array.isArray(session?.requests)) throw new TypeError('toHaveSentToModel takes a session: expect(session).');
  const request = session.requests.findLast(({ purpose }) => purpose === 'turn');
  if (!request) return { pass: false, message: () => 'The session has sent nothing to the model in this test.' };
  const messages = request.messages.filter((message) => !isHostContext(message));
  return matchSubset(this, "The conversation in the model's latest request", messages, expected);
}
