import type { Conversation } from './model-request.ts';
import type { Completion } from './scripted-reply.ts';

/** The seam for one provider protocol. The path that a host posts to picks the wire. */
export interface ModelWire {
  /** An msw path pattern. */
  path: string;
  /** Throws on a body that is not of this protocol. */
  read(body: unknown): Conversation;
  /** Server-sent events. A stall or a cut falls between the two lists. */
  stream(completion: Completion): { content: string[]; ending: string[] };
  errorBody(message: string): Record<string, unknown>;
}

/** Cuts text into up to three deltas, so that the host has a stream to assemble. */
export function deltasOf(text: string): string[] {
  const characters = Array.from(text);
  const size = Math.ceil(characters.length / 3);
  const deltas: string[] = [];
  for (let start = 0; start < characters.length; start += size) {
    deltas.push(characters.slice(start, start + size).join(''));
  }
  return deltas;
}
