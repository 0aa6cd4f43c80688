import { join } from 'node:path';
import { fieldsOf, itemsOf } from '../../../sdk/contracts/json.ts';
import { writeWhole } from '../../../sdk/tooling/write-whole.ts';
import type { OfferedTool } from '../../model/model-request.ts';
import { callOf, takeTurn, type Scenario } from '../scenario.ts';

/** The tools that the other scenarios call, and that every platform has. */
const FILE_TOOLS = new Set(['read', 'edit', 'write', 'grep', 'glob']);
/** The rest come from Node's `fetch`. */
const HOST_HEADER = /^(x-|anthropic-|authorization$)/;

function describeParameters({ parameters }: OfferedTool): Record<string, string> {
  const { properties, required } = fieldsOf(parameters);
  const described = Object.entries(fieldsOf(properties)).map(([name, schema]) => {
    const need = itemsOf(required).includes(name) ? 'required' : 'optional';
    return [name, `${need} ${String(fieldsOf(schema).type)}`] as const;
  });
  return Object.fromEntries(described);
}

export const modelRequests: Scenario = {
  name: 'model-requests',
  async run(host) {
    writeWhole(join(host.workspace, 'note.txt'), 'A note.\n');
    const session = await host.createSession();
    const call = { ...callOf('read', { file_path: 'note.txt' }), reasoning: 'It is in a file.', text: 'Looking.' };
    await takeTurn(session, 'Read the note.', call);
    await takeTurn(session, 'Thank you.');

    const { requests } = session;
    const { path, headers = {}, tools = [] } = requests[0] ?? {};
    const fileTools = tools.filter(({ name }) => FILE_TOOLS.has(name));
    const headerNames = Object.keys(headers).filter((name) => HOST_HEADER.test(name));
    return {
      requests: requests.slice(-1),
      facts: {
        path,
        headers: Object.fromEntries(headerNames.map((name) => [name, 'sent'])),
        tools: Object.fromEntries(fileTools.map((tool) => [tool.name, describeParameters(tool)])),
      },
    };
  },
};
