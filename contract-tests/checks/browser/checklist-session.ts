import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fieldsOf } from '../../../sdk/contracts/json.ts';
import type { TestHost } from '../../harness/test-host.ts';
import type { TestSession } from '../../harness/test-session.ts';
import type { Turn } from '../../harness/turn.ts';
import { CALLS, FILE, PROMPTS, REASONING, REPLIES } from './checklist-script.ts';

/** What the model was given in the checklist's first request. */
export interface ModelOffer {
  thinking: boolean;
  tools: string[];
}

/** Plays the checklist's conversation on a host. */
export class ChecklistSession {
  readonly turns: Turn[] = [];
  readonly #host: TestHost;
  readonly #session: TestSession;

  constructor(host: TestHost, session: TestSession) {
    this.#host = host;
    this.#session = session;
  }

  get id(): string {
    return this.#session.id;
  }

  get offer(): ModelOffer | undefined {
    const [request] = this.#session.requests;
    if (!request) return undefined;
    const thinking = fieldsOf(fieldsOf(request.body).thinking).type;
    return {
      thinking: thinking !== undefined && thinking !== 'disabled',
      tools: request.tools.map(({ name }) => name),
    };
  }

  /** A plugin may hold a call until a person answers it in the plugin's own UI. After `patienceMs` the turn is stopped. */
  async playFirstTurn(patienceMs: number): Promise<void> {
    writeFileSync(join(this.#host.workspace, FILE.path), FILE.text);
    // A plugin may ask before each tool. These three only touch the scratch workspace.
    this.#session.answerEveryApproval('allowed-once');
    this.#session.script(
      { reasoning: REASONING.join('\n'), toolCalls: [CALLS.shell] },
      { toolCalls: [CALLS.read] },
      { toolCalls: [CALLS.edit] },
      { text: REPLIES[0] },
    );
    const turn = this.#prompt(PROMPTS[0]);
    const isOverdue = await Promise.race([turn, delay(patienceMs, true, { ref: false })]);
    if (isOverdue) await this.#session.cancel();
    await turn;
  }

  /** The reply stays unfinished until `whileStreaming` has ended. */
  async playSecondTurn(whileStreaming: () => Promise<unknown>): Promise<void> {
    const asked = Promise.withResolvers<void>();
    const finished = Promise.withResolvers<void>();
    this.#session.script(() => {
      asked.resolve();
      return { text: REPLIES[1], stall: finished.promise };
    });
    const turn = this.#prompt(PROMPTS[1]);
    try {
      await Promise.race([asked.promise, turn]);
      await whileStreaming();
    } finally {
      finished.resolve();
      await turn;
    }
  }

  async #prompt(text: string): Promise<void> {
    this.turns.push(await this.#session.prompt(text));
    // A turn that failed leaves its replies behind.
    this.#host.model.clearScripts();
  }
}
