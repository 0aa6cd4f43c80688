import type { RequestMessage } from '../model/model-request.ts';

/** The host adds the date, the folder and the like as a user message, wherever they have changed. */
export function isHostContext({ role, text }: RequestMessage): boolean {
  return role === 'user' && text.startsWith('Current runtime context');
}
