import {
  type Conversation,
  type Entry,
  resolveToolView,
  type Round,
  textOf,
  type ToolRun,
} from 'dsh-plugin-kit/contracts';
import { kindOf, replyText } from '../changes.ts';
import type { Effects, Inspection } from '../operations.ts';
import { currentForm, hasFailed, roundOf, whyGone, whyNoReplyEdit, whyNoRound } from './target.ts';

const SHELL_TOOLS = new Set(['bash', 'pwsh']);

export function inspect(conversation: Conversation, message: Entry, isReadOnly: boolean): Inspection {
  const round = roundOf(conversation.rounds(), message);
  const current = currentForm(message);
  const isPrompt = message.kind === 'prompt';
  const cannotRegenerate = round ? undefined : whyNoRound(message);
  const cannotEdit = isPrompt ? cannotRegenerate : whyNoReplyEdit(conversation, message);
  return {
    text: isPrompt ? textOf(message.submitted) : replyText(current),
    kind: isPrompt ? 'user' : 'assistant',
    active: whyGone(message) === undefined,
    messageId: message.id,
    seq: message.seq,
    edited: kindOf(current.mark) === 'editReply',
    cannotEdit: isReadOnly ? 'read-only' : cannotEdit,
    cannotRegenerate: isReadOnly ? 'read-only' : cannotRegenerate,
    round: round && describeRound(conversation, round),
  };
}

function describeRound(conversation: Conversation, round: Round): Inspection['round'] {
  const rounds = conversation.rounds();
  const later = rounds.slice(rounds.lastIndexOf(round) + 1);
  return {
    promptId: round.prompt.id,
    attachments: countAttachments(round.prompt),
    failed: hasFailed(round),
    laterRounds: later.length,
    stopsTurn: conversation.isRunning,
    effects: { keep: effectsOf([round]), drop: effectsOf([round, ...later]) },
  };
}

export function countAttachments(prompt: Entry): number {
  return prompt.submitted.filter((block) => block.type !== 'text').length;
}

export function effectsOf(rounds: readonly Round[]): Effects {
  const stretches = new Set(rounds.flatMap((round) => round.entries.map((entry) => entry.stretch)));
  const runs = [...stretches].flatMap((stretch) => stretch.toolRuns);
  return {
    changedFiles: [...new Set(runs.flatMap(changedFiles))],
    ranCommands: runs.some(({ name }) => SHELL_TOOLS.has(name)),
  };
}

function changedFiles(run: ToolRun): string[] {
  if (run.isError) return [];
  const view = resolveToolView(run);
  if (view.card === 'diff') return view.diffs.map((diff) => diff.path);
  // These leave no diff in the log: an edit made by the model's code, and the editor tool of some presets.
  if (run.name !== 'edit' && run.name !== 'str_replace_editor') return [];
  const input = JSON.parse(run.arguments) as { file_path?: string; path?: string; command?: string };
  const path = input.file_path ?? input.path;
  return path === undefined || input.command === 'view' ? [] : [path];
}
