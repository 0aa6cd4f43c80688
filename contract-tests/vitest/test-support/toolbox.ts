import { fileURLToPath } from 'node:url';
import type { TestSession } from '../../testing.ts';

export const TOOLBOX = fileURLToPath(new URL('toolbox', import.meta.url));

export function useTool(session: TestSession, name: string, input: object = {}) {
  session.script({ toolCalls: [{ name, arguments: input }] }, { text: 'Done.' });
  return session.prompt('Go');
}
