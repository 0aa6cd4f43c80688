import type { Approval, ApprovalOutcome, HistoryEntry } from './driver/host-driver.ts';
import { readTurn, type Turn } from './turn.ts';

/** What one session has streamed from one host process and a test has not yet taken. */
export class SessionFeed {
  readonly endedTurns: Turn[] = [];
  readonly approvals: Approval[] = [];
  /** If set, approvals get this answer and are not queued. */
  standingAnswer: ApprovalOutcome | undefined;
  #openTurn: HistoryEntry[] | undefined;
  #changed = Promise.withResolvers<void>();

  get isInTurn(): boolean {
    return this.#openTurn !== undefined;
  }

  addEntry(entry: HistoryEntry): void {
    if (entry.event.type === 'turn/start') this.#openTurn = [];
    this.#openTurn?.push(entry);
    // An end with no start is the host closing, on resume, a turn that a crash left open.
    if (entry.event.type === 'turn/end' && this.#openTurn) {
      this.endedTurns.push(readTurn(this.#openTurn));
      this.#openTurn = undefined;
      this.#notify();
    }
  }

  addApproval(approval: Approval): void {
    // An answer that does not arrive shows up as a turn that does not end.
    if (this.standingAnswer) return void approval.answer(this.standingAnswer).catch(() => undefined);
    this.approvals.push(approval);
    this.#notify();
  }

  /** Resolves once the condition holds. It is asked again after each turn and each approval. */
  async until(condition: () => boolean): Promise<void> {
    while (!condition()) await this.#changed.promise;
  }

  #notify(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
