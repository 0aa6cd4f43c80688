// Log-only events that point back at earlier ones: titles, commands and retries.
import { currentSourceKind } from '../current-event.ts';
import { fieldsOf, isCount, itemsOf, type JsonRecord, quote } from '../json.ts';
import { checkNoChunkIsCited } from './citations.ts';
import type { Check, LogState } from './log-state.ts';

export const rememberPrompt: Check = (log, message, event) => {
  if (fieldsOf(message.source).kind === 'user') log.journal.set(log.prompts, event.seq, true);
};

function citesPrompts(log: LogState, seqs: unknown): boolean {
  return Array.isArray(seqs) && new Set(seqs).size === seqs.length && seqs.every((seq) => log.prompts.has(seq));
}

function isTitleRequest(data: JsonRecord): boolean {
  const [message, ...otherMessages] = itemsOf(data.messages).map(fieldsOf);
  const [block, ...otherBlocks] = itemsOf(message?.content).map(fieldsOf);
  const isSingleText = otherMessages.length + otherBlocks.length === 0 && block?.type === 'text';
  return isSingleText && message?.role === 'user' && currentSourceKind(message) === 'dsh-session-title-llm';
}

export const checkTitle: Check = (log, data, event) => {
  const isTitle = event.type === 'session/title';
  const isFromUser = isTitle && fieldsOf(data.source).kind === 'user';
  if (!citesPrompts(log, data.messageSeqs)) {
    log.reportRelationship(
      'lifecycle/title',
      `messageSeqs ${quote(data.messageSeqs)} are not distinct, earlier human prompts.`,
    );
  } else if (isFromUser !== (itemsOf(data.messageSeqs).length === 0)) {
    log.reportRelationship(
      'lifecycle/title',
      'messageSeqs must be empty for a title that the user set, and only then.',
    );
  } else if (!isTitle && !isTitleRequest(data)) {
    log.reportRelationship(
      'lifecycle/title',
      "The title request is not one text message from the host's title service.",
    );
  }
};

export const checkCommand: Check = (log, data, event) => {
  const fact = `command ${JSON.stringify(data.commandId)}`;
  const subject = `The command ${quote(data.commandId)}`;
  const source = data.sourceEventSeq;
  if (event.type === 'command/run') {
    if (log.facts.has(fact)) log.reportRelationship('lifecycle/command', `${subject} runs twice.`);
    log.remember(fact, {});
  } else if (!log.facts.has(fact)) {
    log.reportRelationship('lifecycle/command', `${subject} is done, but never ran.`);
  } else if (
    isCount(source) &&
    source < event.seq &&
    data.kind === 'success' &&
    !log.facts.has(`command at ${source}`)
  ) {
    checkNoChunkIsCited(log, [source]);
  } else if (source !== undefined) {
    log.reportRelationship('lifecycle/command', `${subject} cannot cite seq ${quote(source)} as its outcome.`);
  }
  log.remember(`command at ${event.seq}`, {});
};

function attemptFact({ retryId, retry }: JsonRecord): string {
  return `retry ${JSON.stringify([retryId, retry])}`;
}

function retryProblem(log: LogState, data: JsonRecord, previous: JsonRecord | undefined): string | undefined {
  const { cursor } = log;
  if (!cursor.turn || data.turn !== cursor.turn.number || data.step !== cursor.nextStep - 1)
    return 'is for another step';
  if (data.provider !== fieldsOf(cursor.request?.config).provider) return 'names another provider than the request';
  if (data.retry !== Number(previous?.retry ?? 0) + 1) return 'skips an attempt';
  const isIdReused = data.retryId !== undefined && log.facts.has(attemptFact(data));
  return (previous ? previous.retryId !== data.retryId : isIdReused) ? 'does not keep one id for one chain' : undefined;
}

export const scheduleRetry: Check = (log, data) => {
  const chain = `retries ${JSON.stringify([data.turn, data.step, data.provider, data.policyKey])}`;
  const problem = retryProblem(log, data, log.facts.get(chain));
  if (problem !== undefined) log.reportRelationship('lifecycle/retry', `The retry ${problem}.`);
  log.remember(chain, data);
  log.remember(attemptFact(data), data);
};

export const startRetry: Check = (log, data) => {
  const scheduled = log.facts.get(attemptFact(data));
  if (!scheduled || scheduled.isStarted === true || scheduled.turn !== data.turn || scheduled.step !== data.step) {
    log.reportRelationship('lifecycle/retry', 'The retry that starts is not one that was scheduled.');
  }
  log.remember(attemptFact(data), { isStarted: true });
};
