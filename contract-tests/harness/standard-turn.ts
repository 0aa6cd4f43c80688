import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestHost } from './test-host.ts';
import type { TestSession } from './test-session.ts';
import type { Turn } from './turn.ts';

/** A turn in which the model reasons, calls the host's `read` tool, and answers. Every host must get through it. */
export function promptWithToolCall(host: TestHost, session: TestSession): Promise<Turn> {
  writeFileSync(join(host.workspace, 'notes.txt'), 'A note for the test.\n');
  session.script(
    { reasoning: 'The note is in a file.', toolCalls: [{ name: 'read', arguments: { file_path: 'notes.txt' } }] },
    { text: 'I have read the note.' },
  );
  return session.prompt('Read notes.txt.');
}
