import { type ChatMessage, createClient } from 'dsh-plugin-kit/client';
import type { resendApi, Target } from '../operations.ts';

export const api = createClient<typeof resendApi>({ path: '/api/plugins/resend', version: 2 });

export type MessageRef = Pick<ChatMessage, 'sessionId' | 'messageId'>;

/** Names a message on the wire, without the text that a row carries. */
export function targetOf({ sessionId, messageId }: MessageRef): Target {
  return { sessionId, messageId };
}
