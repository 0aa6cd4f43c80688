import * as Type from 'typebox';

const Text = Type.Optional(Type.String({ minLength: 1 }));
/** A program and its arguments. No shell reads it. */
const Command = Type.Optional(Type.Array(Type.String(), { minItems: 1 }));
/** Node's timers overflow beyond the maximum. */
const Milliseconds = Type.Optional(Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 }));

/** The defaults are in state/settings.ts. A misspelt key is refused, or the default would silently apply. */
export const Config = Type.Object(
  {
    remote: Text,
    branch: Text,
    install: Command,
    build: Command,
    launch: Command,
    provider: Text,
    model: Text,
    snapshot: Type.Optional(Type.Enum(['auto', 'reflink-only'])),
    stateRoot: Text,
    checkEveryMs: Milliseconds,
    agentTimeoutMs: Milliseconds,
    commandTimeoutMs: Milliseconds,
    readyTimeoutMs: Milliseconds,
    survivalMs: Milliseconds,
  },
  { additionalProperties: false },
);
