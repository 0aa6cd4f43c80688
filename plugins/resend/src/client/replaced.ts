import type { ChatReplacement } from 'dsh-plugin-kit/client';
import { editedText, kindOf } from '../changes.ts';
import type { Obstacle } from '../operations.ts';

/** What the browser can tell from the events that it has loaded, in time for the first paint. */
export interface Replaced {
  /** For each turn that was sent again or dropped, the seq of the replacement. */
  turns: Map<number | undefined, number>;
  /** The text to show, by the id of the reply. */
  edits: Map<string, string>;
  /** Why the model no longer sees a message, by its id. */
  gone: Map<string, Obstacle>;
}

export function summarizeReplaced(replacements: readonly ChatReplacement[]): Replaced {
  const summary: Replaced = { turns: new Map(), edits: new Map(), gone: new Map() };
  for (const replacement of replacements) {
    const kind = kindOf(replacement);
    for (const { messageId, turn } of replacement.replaced) {
      if (kind === 'editReply') summary.edits.set(messageId, editedText(replacement.content));
      else if (kind === 'revertReply') summary.edits.delete(messageId);
      else summary.gone.set(messageId, replacement.isCompaction ? 'compacted' : 'replaced');
      if (kind === 'regenerate' && turn !== undefined) summary.turns.set(turn, replacement.seq);
    }
  }
  return summary;
}
