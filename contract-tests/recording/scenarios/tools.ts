import { join } from 'node:path';
import { writeWhole } from '../../../sdk/tooling/write-whole.ts';
import type { Reply } from '../../model/scripted-reply.ts';
import { callOf, takeTurn, type Scenario } from '../scenario.ts';

/** A turn of tool calls, in a workspace that holds `<name>/paint.txt`. */
function toolScenario(name: string, ...calls: Reply[]): Scenario {
  return {
    name,
    async run(host) {
      writeWhole(join(host.workspace, name, 'paint.txt'), 'wall: red\ndoor: green\n');
      const session = await host.createSession();
      await takeTurn(session, `Show ${name}.`, ...calls);
      return { session };
    },
  };
}

export const read = toolScenario('read', callOf('read', { file_path: 'read/paint.txt' }));

export const edit = toolScenario(
  'edit',
  // The host refuses to edit a file that the session has not read.
  callOf('read', { file_path: 'edit/paint.txt' }),
  callOf('edit', { file_path: 'edit/paint.txt', old_string: 'red', new_string: 'blue' }),
);

export const write = toolScenario(
  'write',
  callOf('write', { file_path: 'write/new.txt', content: 'first\n' }),
  callOf('write', { file_path: 'write/new.txt', content: 'second\n' }),
);

export const search = toolScenario(
  'search',
  callOf('grep', { pattern: 'door', path: 'search' }),
  callOf('glob', { pattern: '*.txt', path: 'search' }),
);

export const bash: Scenario = {
  ...toolScenario('bash', callOf('bash', { command: 'echo out; exit 3', description: 'Print and fail' })),
  needsTool: 'bash',
};
