import { type Conversation, type Entry, type Mark, textOf } from 'dsh-plugin-kit/contracts';
import { kindOf, replyText } from '../changes.ts';
import type { Marks } from '../operations.ts';
import { currentForm, hasFailed } from './target.ts';
import { previousPrompts } from './versions.ts';

/** Everything that Chat needs to draw a conversation as the model sees it. */
export function describeMarks(conversation: Conversation): Marks {
  const { marks, unsentPrompt: unsent } = conversation;
  return {
    upTo: marks.at(-1)?.carriers.at(-1)?.seq ?? 0,
    hidden: hiddenRanges(marks.filter((mark) => kindOf(mark) === 'regenerate')),
    edits: marks.flatMap(shownEdit),
    versions: versionCounts(conversation),
    failed: conversation.rounds().filter(hasFailed).map(rowsOf),
    unsent: unsent && { messageId: unsent.message.id, text: textOf(unsent.message.content) },
    markers: marks.flatMap(describeMarker),
  };
}

function hiddenRanges(regenerations: readonly Mark[]): Marks['hidden'] {
  const stretches = new Set(regenerations.flatMap((mark) => mark.replaced.map((entry) => entry.stretch)));
  const ranges: Marks['hidden'] = [];
  for (const { from, to = from } of [...stretches].sort((left, right) => left.from - right.from)) {
    const last = ranges.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else ranges.push({ from, to });
  }
  return ranges;
}

/** Compaction takes an edit from the model but leaves its row in Chat, so only a later edit ends it. */
function shownEdit(mark: Mark): Marks['edits'] {
  const [carrier] = mark.carriers;
  const reply = carrier.standsFor;
  if (kindOf(mark) !== 'editReply' || !reply || currentForm(carrier) !== carrier) return [];
  return [{ messageId: reply.id, seq: reply.seq, text: replyText(carrier) }];
}

function versionCounts(conversation: Conversation): Marks['versions'] {
  const counts = new Map<Entry, number>();
  for (const [prompt, previous] of previousPrompts(conversation)) counts.set(prompt, (counts.get(previous) ?? 1) + 1);
  const lastEntries = new Map(conversation.rounds().map(({ prompt, last }) => [prompt, last]));
  return [...counts]
    .filter(([prompt]) => kindOf(prompt.replacedBy?.mark) !== 'regenerate')
    .map(([prompt, count]) => ({ ...rowsOf({ prompt, last: lastEntries.get(prompt) ?? prompt }), count }));
}

function rowsOf({ prompt, last }: { prompt: Entry; last: Entry }): Marks['failed'][number] {
  return { messageId: prompt.id, seq: prompt.seq, to: last.stretch.to };
}

function describeMarker(mark: Mark): Marks['markers'] {
  const kind = kindOf(mark);
  const [{ seq, replacedBy }] = mark.carriers;
  const shadowedSeqs = mark.replaced.map((entry) => entry.seq);
  return kind ? [{ kind, replacementSeq: seq, shadowedSeqs, active: replacedBy === undefined }] : [];
}
