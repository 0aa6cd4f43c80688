import { sampleArguments } from '../checks/live/sample-arguments.ts';
import { isHostContext } from '../harness/host-context.ts';
import type { ModelRequest, OfferedTool } from '../model/model-request.ts';
import type { Reply } from '../model/scripted-reply.ts';

const TOOL_CALL = /^\s*([\w.-]+)\s*(\{.*)$/s;

function usage(tools: OfferedTool[]): string {
  const lines = tools.map(({ name, parameters }) => `    ${name} ${JSON.stringify(sampleArguments(parameters))}`);
  const example = lines.length > 0 ? lines : ['    read {"file_path":"notes.txt"}'];
  const opening =
    'This is the scripted model of `dsh-kit dev`. To have it call a tool, send the name and JSON arguments:';
  return [opening, '', ...example].join('\n');
}

/** Lets the author play the model: a prompt such as `sort_lines {"text":"b\na"}` becomes that call. */
export function devReply({ messages, tools, purpose }: ModelRequest, hostTools: string[]): Reply {
  if (purpose === 'compaction') return { text: 'A summary by the scripted model.' };
  const spoken = messages.filter((message) => !isHostContext(message));
  const sinceReply = spoken.slice(spoken.findLastIndex(({ role }) => role === 'assistant') + 1);
  const result = sinceReply.find(({ role }) => role === 'tool');
  if (result) return { text: `The model got this from the tool:\n\n${result.text.replaceAll(/^/gm, '    ')}` };

  // A plugin may add messages of its own after the prompt.
  const [, name, json] = sinceReply.map(({ text }) => TOOL_CALL.exec(text)).findLast(Boolean) ?? [];
  if (name !== undefined) return { toolCalls: [{ name, arguments: json }] };
  return { text: usage(tools.filter((tool) => !hostTools.includes(tool.name))) };
}
