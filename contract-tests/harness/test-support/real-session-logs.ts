import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestHost } from '../test-host.ts';
import type { Log } from './session-mutations.ts';

/** Has the host write sessions with text, reasoning, tools, a retry, a failure, a compaction and a fork. */
export async function recordRealLogs(host: TestHost): Promise<Log[]> {
  writeFileSync(join(host.workspace, 'notes.txt'), 'one\ntwo\n');
  const chat = await host.createSession();
  chat.script({
    reasoning: 'The user greets me, so I greet them back.',
    text: 'Hello there, how can I help you today?',
  });
  await chat.prompt('Hello');
  chat.script({ fail: { status: 500 } }, { text: 'A reply that the output limit cuts short', maxTokens: true });
  await chat.prompt('Go on');
  chat.script({ fail: { status: 400 } });
  await chat.prompt('And then?');

  const tools = await host.createSession();
  tools.script(
    {
      toolCalls: [
        { name: 'read', arguments: { file_path: 'notes.txt' } },
        { name: 'todo_write', arguments: { todos: [{ content: 'Edit', status: 'in_progress' }] } },
      ],
    },
    { toolCalls: [{ name: 'edit', arguments: { file_path: 'notes.txt', old_string: 'two', new_string: '2' } }] },
    { text: 'Edited.' },
  );
  await tools.prompt('Edit the notes');

  const compacted = await host.createSession();
  await compacted.prompt(`Remember this: ${'a long sentence to compact. '.repeat(100)}`);
  await compacted.prompt('And this.');
  await host.evaluate(async (ctx, id) => {
    const agent = ctx.agents.get(id);
    await agent.whenIdle();
    await ctx.commands.execute(agent, '/compact', [], new AbortController().signal);
  }, compacted.id);

  const fork = await host.rpc<{ sessionId: string }>('session.fork', { sessionId: tools.id });
  await host.session(fork.sessionId).prompt('Carry on');
  await host.settle();

  const logs: Log[] = await host.evaluate(
    (ctx, ids) => ids.map((id) => ctx.sessions.get(id)).map(({ header, events }) => ({ header, events })),
    [chat.id, tools.id, compacted.id, fork.sessionId],
  );
  for (const log of logs) {
    log.header = { type: 'session', delegationDepth: 0, ...log.header };
    // Tool schemas are most of the bytes, and two of them test as much as thirty.
    for (const event of log.events) if (event.type === 'request/header') event.data.header.tools?.splice(2);
  }
  return logs;
}
