// The few types of the host's API that are followed through a plugin's code, by name:
//   ctx, ctx.<service>, session, agent; `payload` for an event's argument that holds an agent; `<subject>[]` for a list.

const RESULTS: Readonly<Record<string, string>> = {
  'ctx.root': 'ctx',
  'ctx.extend()': 'ctx',
  'ctx.intercept()': 'ctx',
  'ctx.isolate()': 'ctx',
  'ctx.sessions.get()': 'session',
  'ctx.sessions.create()': 'session',
  'ctx.sessions.fork()': 'session',
  'ctx.sessions.list()': 'session[]',
  'ctx.agents.get()': 'agent',
  'ctx.agents.list()': 'agent[]',
  'ctx.agents.create()': 'payload',
  'ctx.agents.resume()': 'payload',
  'ctx.agent': 'agent',
  'payload.agent': 'agent',
  'agent.ctx': 'ctx',
  'agent.session': 'session',
  'session.header': 'session.header',
};

/** The methods of a tool and of a command, and which of their arguments is a payload. */
export const HANDLERS = [
  { method: 'execute', alongside: ['name', 'parameters'], position: 1 },
  { method: 'handler', alongside: ['name', 'description'], position: 0 },
];

/** What a member gives. `firstArgument` is undefined when it is read and not called. */
export function subjectAfter(subject: string, member: string, firstArgument: string | undefined): string | undefined {
  const isCalled = firstArgument !== undefined;
  const known = RESULTS[`${subject}.${member}${isCalled ? '()' : ''}`];
  if (known) return known;
  if (subject.endsWith('[]')) return isCalled && /^(at|find|findLast)$/.test(member) ? subject.slice(0, -2) : undefined;
  if (subject === 'ctx' && member === 'get') return firstArgument ? `ctx.${firstArgument}` : undefined;
  // Two levels reach `ctx.connection.rpc`.
  return !isCalled && /^ctx(\.[^.]+)?$/.test(subject) ? `${subject}.${member}` : undefined;
}

/** What a method hands to its callback as the first argument. */
export function callbackSubject(subject: string, method: string, firstArgument: string): string | undefined {
  if (subject.endsWith('[]')) {
    return /^(map|flatMap|forEach|filter|find|some|every)$/.test(method) ? subject.slice(0, -2) : undefined;
  }
  if (subject !== 'ctx' || (method !== 'on' && method !== 'once')) return undefined;
  if (/^session\/(event|created|disposed|flush)$/.test(firstArgument)) return 'session';
  return /^(agent|tools|approval)\//.test(firstArgument) ? 'payload' : undefined;
}
