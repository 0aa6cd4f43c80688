import { EventEmitter } from 'node:events';
import type { ListenerError, LogEntry, SessionWrite } from './probe/protocol.ts';

// A plugin that logs in a loop must not exhaust the memory of the kit.
const MAX_LOG_ENTRIES = 100_000;
const MAX_TRANSCRIPT_LENGTH = 20_000_000;

/** What the probe has reported, over every process of one test host. */
export class HostJournal extends EventEmitter<{ log: [LogEntry]; output: [string] }> {
  readonly logs: LogEntry[] = [];
  /** Unhandled rejections and uncaught exceptions, with their stacks. */
  readonly unhandled: string[] = [];
  /** Faults that the SDK kept from reaching the host. */
  readonly contained: string[] = [];
  /** What plugins' Cordis listeners threw, by message. */
  readonly listenerErrors = new Map<string, ListenerError>();
  readonly writes: SessionWrite[] = [];
  #transcript = '';

  /** Output and log lines in the order they came, as kept when a run fails. */
  get transcript(): string {
    return this.#transcript;
  }

  addOutput(text: string): void {
    this.#append(text);
    this.emit('output', text);
  }

  addLog(entry: LogEntry): void {
    if (this.logs.length < MAX_LOG_ENTRIES) this.logs.push(entry);
    this.#append(`[${entry.level}] ${entry.name}: ${entry.text}\n`);
    this.emit('log', entry);
  }

  addHeading(text: string): void {
    this.#append(`\n=== ${text}\n`);
  }

  #append(text: string): void {
    if (this.#transcript.length < MAX_TRANSCRIPT_LENGTH) this.#transcript += text;
  }
}
