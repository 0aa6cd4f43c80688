import type { ModelRequest } from '../model/model-request.ts';
import type { ScriptedModel } from '../model/scripted-model.ts';
import type { ScriptStep } from '../model/scripted-reply.ts';
import type { ApprovalOutcome, HistoryEntry, HostDriver, PromptPart } from './driver/host-driver.ts';
import { overNetwork, type RunningHost } from './running-host.ts';
import type { SessionFeed } from './session-feed.ts';
import type { Turn } from './turn.ts';

/**
 * A conversation on a test host. It stays usable across restarts.
 *
 * @example
 * session.script({ toolCalls: [{ name: 'word_count', arguments: { text: 'a b' } }] });
 * const turn = await session.prompt('Count the words.');
 * expect(turn.toolResults[0].text).toBe('2 words');
 */
export class TestSession {
  readonly id: string;
  readonly #model: ScriptedModel;
  readonly #running: () => RunningHost;

  /** Use `host.createSession()` or `host.session(id)`. */
  constructor(id: string, model: ScriptedModel, running: () => RunningHost) {
    this.id = id;
    this.#model = model;
    this.#running = running;
  }

  /** What the model has received for this session, oldest first, without title requests. */
  get requests(): ModelRequest[] {
    return this.#model.requests.filter(({ sessionId, purpose }) => sessionId === this.id && purpose !== 'title');
  }

  /** Queues the model's next replies. When they run out, it answers with plain text. */
  script(...steps: ScriptStep[]): void {
    this.#model.scriptSession(this.id, ...steps);
  }

  /** Waits for a running turn to end, sends the prompt, and resolves with its turn. */
  async prompt(content: string | PromptPart[]): Promise<Turn> {
    const feed = await this.#until('finishing a turn', ({ isInTurn }) => !isInTurn);
    feed.endedTurns.length = 0;
    await this.send(content);
    return this.waitForTurn();
  }

  /** Queues a prompt, and resolves once the host has accepted it. */
  send(content: string | PromptPart[]): Promise<void> {
    const parts: PromptPart[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    return this.#call('accepting a prompt', (driver) => driver.prompt(this.id, parts));
  }

  /** The oldest ended turn that no call has returned yet, whoever started it. Waits if there is none. */
  async waitForTurn(): Promise<Turn> {
    const feed = await this.#until('running a turn', ({ endedTurns }) => endedTurns.length > 0);
    return feed.endedTurns.shift() ?? this.waitForTurn();
  }

  /** Waits for the next approval request, answers it, and resolves with the tool's name. */
  async answerApproval(outcome: ApprovalOutcome): Promise<string> {
    const feed = await this.#until('running without an approval request', ({ approvals }) => approvals.length > 0);
    const approval = feed.approvals.shift();
    if (!approval) return this.answerApproval(outcome);
    await this.#call('taking an approval', () => approval.answer(outcome));
    return approval.toolName;
  }

  /** Gives this answer to every approval request from now until the host restarts. */
  answerEveryApproval(outcome: ApprovalOutcome): void {
    this.#running().feedOf(this.id).standingAnswer = outcome;
  }

  /** Presses Stop. The turn then ends as `aborted`. */
  cancel(): Promise<void> {
    return this.#call('cancelling a turn', (driver) => driver.cancel(this.id));
  }

  /** The whole conversation as the host serves it, with tool views. From 0.1.2 this can wake a stored session. */
  history(): Promise<HistoryEntry[]> {
    return this.#call('reading history', (driver) => driver.history(this.id));
  }

  /** Makes a stored session live, as opening it in the UI does. */
  open(): Promise<void> {
    return this.#call('opening a session', (driver) => driver.open(this.id));
  }

  #call<Value>(doing: string, call: (driver: HostDriver) => Promise<Value>): Promise<Value> {
    const { process, driver } = this.#running();
    return overNetwork(process, doing, call(driver));
  }

  async #until(doing: string, condition: (feed: SessionFeed) => boolean): Promise<SessionFeed> {
    const running = this.#running();
    const feed = running.feedOf(this.id);
    await running.process.during(
      doing,
      feed.until(() => condition(feed)),
    );
    return feed;
  }
}
