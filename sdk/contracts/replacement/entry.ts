import type { ContentBlock } from '../schemas/content.ts';
import type { SessionEvent } from '../schemas/event.ts';
import type { Message } from '../schemas/message.ts';

/**
 * One message of a session, whether or not the model still sees it.
 *
 * @example
 * const lastReply: Entry | undefined = conversation.surface.findLast((entry) => entry.kind === 'reply');
 */
export interface Entry {
  /** The message id, which outlasts forks and migrations. */
  readonly id: string;
  /** Its position in the log as it is now. A migration changes it: never store it. */
  readonly seq: number;
  /**
   * A `prompt` is written by a person; other user-role messages are injected `context` or the `carrier` of a
   * replacement. `state` is a system or developer message.
   */
  readonly kind: 'prompt' | 'reply' | 'tool-result' | 'context' | 'carrier' | 'state';
  /** In the terms of format 4, whatever the session's format. */
  readonly message: Message;
  readonly event: SessionEvent;
  /** The content as it was submitted, before the host rewrote parts such as session mentions. */
  readonly submitted: readonly ContentBlock[];
  /** Where it was logged. A replacement has the stretch of the first message that it replaces. */
  readonly stretch: Stretch;
  /** The entry that took its place. Without one, the model sees this entry. */
  readonly replacedBy: Entry | undefined;
  /** For the replacement of one reply or tool result, however often repeated: the message that it stands for. */
  readonly standsFor: Entry | undefined;
  /** For a carrier: the change that it belongs to. */
  readonly mark: Mark | undefined;
}

/**
 * A turn's range of the log. A prompt that joins a running turn ends one stretch and starts another.
 *
 * @example
 * const holds = (stretch: Stretch, seq: number) => seq >= stretch.from && seq < (stretch.to ?? Infinity);
 */
export interface Stretch {
  readonly from: number;
  /** The first seq after it, or `undefined` while it runs. */
  readonly to: number | undefined;
  /** `running`, `steered`, or the host's reason for ending the turn: `completed`, `error`, `aborted`, `interrupted`… */
  readonly outcome: string;
  /** The tool calls that finished in it, including those made by the model's code. */
  readonly toolRuns: readonly ToolRun[];
}

/**
 * A finished tool call, in the form that `resolveToolView` takes.
 *
 * @example
 * const diffs = entry.stretch.toolRuns.map((run: ToolRun) => resolveToolView(run)).filter((view) => view.card === 'diff');
 */
export interface ToolRun {
  readonly name: string;
  /** JSON text. */
  readonly arguments: string;
  readonly content: readonly unknown[];
  readonly meta: unknown;
  readonly isError: boolean;
}

/**
 * One replacement of context, by anyone: a plugin, or the host's compaction.
 *
 * @example
 * const mine: Mark[] = conversation.marks.filter((mark) => mark.plugin === 'my-plugin');
 */
export interface Mark {
  /** For a change made through the SDK, this is also the id of the prompt that it queued, if any. */
  readonly id: string;
  /** The plugin that made it. The host's own changes have none. */
  readonly plugin: string | undefined;
  readonly label: string | undefined;
  /** Several when the span was split around system or developer messages. */
  readonly carriers: readonly [Entry, ...Entry[]];
  /** What it took from the model's view, in that order. It may include carriers of earlier marks. */
  readonly replaced: readonly Entry[];
  /** Whether a prompt went with it, directly or through an earlier mark. Its carriers then belong to no round. */
  readonly removesRounds: boolean;
  /** The prompt that was sent with it, once that is in the log. */
  readonly prompt: Entry | undefined;
  /** The seq of the change's first event. */
  readonly firstSeq: number;
}

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/**
 * The entry that now stands for a message: its latest edit, or else the message itself.
 *
 * @example
 * const isSeenByModel = latestEdit(reply).replacedBy === undefined;
 */
export function latestEdit(entry: Entry): Entry {
  let latest = entry;
  while (latest.replacedBy?.standsFor !== undefined) latest = latest.replacedBy;
  return latest;
}
