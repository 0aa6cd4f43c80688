import { expect as vitestExpect, type ExpectStatic, inject, vi } from 'vitest';
import type { ToolResultView } from '../../sdk/contracts/index.ts';
import type { RequestMessage } from '../model/model-request.ts';
import type { Subset } from './matchers/matcher.ts';
import { toBeValidSession } from './matchers/to-be-valid-session.ts';
import { toHaveSentToModel } from './matchers/to-have-sent-to-model.ts';
import { toMatchWireLock } from './matchers/to-match-wire-lock.ts';
import { toReleaseResources } from './matchers/to-release-resources.ts';
import { toShowCard } from './matchers/to-show-card.ts';
import { testWith } from './test-with.ts';
import { TEST_TIMEOUT_MS } from './time-limit.ts';

export type { OpenPage } from './fixtures/open-page.ts';
export { type AwkwardSession, awkwardSessions, type Seed } from './fixtures/seed.ts';
export type { Network } from './network/network.ts';
export type { SuiteOptions } from './suite-options.ts';
export { type ContractOptions, testContracts } from './test-contracts.ts';
export { type Fixtures, testWith } from './test-with.ts';

declare module 'vitest' {
  interface Matchers<R, T> {
    /**
     * The messages of the session's latest request, without the context that the host adds. Only named fields count.
     *
     * @example
     * expect(session).toHaveSentToModel([{ role: 'user', text: 'Hello' }]);
     */
    toHaveSentToModel(messages: Subset<RequestMessage>[]): R;
    /**
     * A call of this tool in the turn succeeded, and has this card. Only named fields count.
     *
     * @example
     * expect(await session.prompt('Sort it.')).toShowCard('sort_lines', { card: 'diff' });
     */
    toShowCard(tool: string, card: Subset<ToolResultView>): R;
    /**
     * Nothing in the stored log would be refused by this host, by an upgrade or by a model. Also takes a log's path.
     *
     * @example
     * await expect(session).toBeValidSession();
     */
    toBeValidSession(): Promise<void>;
    /**
     * Disabling the plugin leaves no route, tool, listener, timer, socket or process of its own. It is then enabled.
     *
     * @example
     * await expect(host).toReleaseResources();
     */
    toReleaseResources(): Promise<void>;
    /**
     * A JSON value has the fields and types stored in `__locks__/<name>.json`. A first run outside CI stores them.
     *
     * @example
     * expect(turn.toolResults[0]?.meta).toMatchWireLock('sort-lines-card');
     */
    toMatchWireLock(name: string): R;
  }
}

vitestExpect.extend({ toBeValidSession, toHaveSentToModel, toMatchWireLock, toReleaseResources, toShowCard });

// Without the config helper the limit would be vitest's five seconds, in which no host boots.
if (inject('dshKit') === undefined) vi.setConfig({ testTimeout: TEST_TIMEOUT_MS, hookTimeout: TEST_TIMEOUT_MS });

/** vitest's own `expect`, with the kit's matchers. */
export const expect: ExpectStatic = vitestExpect;

/**
 * vitest's `test`, with a real host that has the plugin of this package.
 *
 * @example
 * test('answers', async ({ session }) => {
 *   expect((await session.prompt('Hello')).outcome).toBe('completed');
 * });
 */
export const test = testWith({});
