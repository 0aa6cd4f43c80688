import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UNSCRIPTED_TEXT, type Reply } from '../model/scripted-reply.ts';
import type { TestHost } from './test-host.ts';
import type { TestSession } from './test-session.ts';
import type { Turn } from './turn.ts';

/** Scripts the agent loop alone. A plugin's own question to the model, which offers no tools, gets plain text. */
export function scriptAgent(session: TestSession, reply?: Reply, ...later: Reply[]): void {
  if (!reply) return;
  session.script(({ tools }) => {
    const isAgent = tools.length > 0;
    scriptAgent(session, ...(isAgent ? later : [reply, ...later]));
    return isAgent ? reply : { text: UNSCRIPTED_TEXT };
  });
}

/** A turn in which the model reasons, calls the host's `read` tool, and answers. Every host must get through it. */
export function promptWithToolCall(host: TestHost, session: TestSession): Promise<Turn> {
  writeFileSync(join(host.workspace, 'notes.txt'), 'A note for the test.\n');
  scriptAgent(
    session,
    { reasoning: 'The note is in a file.', toolCalls: [{ name: 'read', arguments: { file_path: 'notes.txt' } }] },
    { text: 'I have read the note.' },
  );
  return session.prompt('Read notes.txt.');
}
