import { itemsOf, type JsonRecord } from '../json.ts';
import type { UserMessage } from '../schemas/message.ts';
import type { Stretch } from './entry.ts';

/** A turn takes prompts from the queue some time before it logs them. If it ends in between, they are in neither. */
export interface Claim {
  readonly message: UserMessage;
  readonly turn: Stretch;
}

/** Follows the agent's inbox through the splices in its log. */
export class PromptQueue {
  readonly #queues = new Map<unknown, UserMessage[]>();
  readonly #submitted = new Map<string, { message: UserMessage; firstSeq: number }>();
  #claims: Claim[] = [];

  /** The messages that wait for a turn of their own. */
  get waiting(): readonly UserMessage[] {
    return this.#queues.get('next-turn') ?? [];
  }

  /** The prompts that were taken since one was last logged, oldest first. */
  get claims(): readonly Claim[] {
    return this.#claims;
  }

  submitted(id: string): { message: UserMessage; firstSeq: number } | undefined {
    return this.#submitted.get(id);
  }

  splice(seq: number, data: JsonRecord, turn: Stretch | undefined): void {
    const inserted = itemsOf(data.inserted) as UserMessage[];
    for (const message of inserted) {
      this.#submitted.set(message.id, { message, firstSeq: this.#submitted.get(message.id)?.firstSeq ?? seq });
      this.#claims = this.#claims.filter((claim) => claim.message.id !== message.id);
    }
    const queue = this.#queues.get(data.target) ?? [];
    this.#queues.set(data.target, queue);
    const removed = queue.splice(Number(data.start), Number(data.removedCount ?? 0), ...inserted);
    // A removal with an outcome is a cancellation.
    if (turn === undefined || data.outcome !== undefined) return;
    for (const message of removed) if (message.source.kind === 'user') this.#claims.push({ message, turn });
  }

  /** Once any prompt is logged, the conversation has moved on. */
  promptLogged(): void {
    this.#claims = [];
  }

  clear(): void {
    this.#queues.clear();
    this.#claims = [];
  }
}
