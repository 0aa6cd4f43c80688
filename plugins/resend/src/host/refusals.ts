import { OperationError } from 'dsh-plugin-kit/host';
import { MAX_TEXT_LENGTH, type Obstacle } from '../operations.ts';

const OBSTACLES: Record<Obstacle, string> = {
  'in-progress': 'The model is still replying. Stop it or wait, then try again.',
  'tool-call-reply': 'This reply calls tools, and their results would be left without it. Edit the final reply.',
  replaced: 'This message was already replaced.',
  compacted: 'This part of the conversation was compacted, so the model no longer sees it.',
  'no-prompt': 'The prompt that this reply answers is no longer in the conversation.',
  'read-only': "This is a subagent's conversation, which only its parent can continue.",
};

export function refusal(code: string, reason: string, status = 400): OperationError {
  return new OperationError(code, `${reason} Nothing was written.`, { status });
}

export function blocked(obstacle: Obstacle): OperationError {
  return refusal(obstacle, OBSTACLES[obstacle], 409);
}

export function checked(text: string): string {
  if (text.trim() === '') throw refusal('blank-text', 'The text is blank.');
  if (text.length > MAX_TEXT_LENGTH) {
    throw refusal('text-too-long', `The text has ${text.length} characters, and the limit is ${MAX_TEXT_LENGTH}.`, 413);
  }
  return text;
}

export function nothingToRetry(): OperationError {
  return refusal('nothing-to-retry', 'This turn neither failed nor was stopped.', 409);
}
