import * as Type from 'typebox';

const Count = Type.Integer({ minimum: 0 });

const header = {
  type: Type.Literal('session'),
  id: Type.String(),
  createdAt: Count,
  delegationDepth: Count,
  cwd: Type.Optional(Type.String()),
  parentSession: Type.Optional(Type.String()),
  origin: Type.Optional(Type.String()),
  agentPreset: Type.Optional(Type.String()),
};

/**
 * The schema of {@link SessionHeader}.
 *
 * @example
 * if (Check(SessionHeaderSchema, value)) use(value);
 */
export const SessionHeaderSchema = Type.Object(
  { ...header, version: Type.Integer({ minimum: 2 }), isSeeded: Type.Boolean() },
  { additionalProperties: false },
);

/**
 * The first line of a log in format 2, 3 or 4.
 *
 * @example
 * const header: SessionHeader = { type: 'session', version: 4, id: 's1', createdAt: 0, delegationDepth: 0, isSeeded: false };
 */
export type SessionHeader = Type.Static<typeof SessionHeaderSchema>;

/**
 * The schema of {@link LegacySessionHeader}.
 *
 * @example
 * if (Check(LegacySessionHeaderSchema, value)) use(value);
 */
export const LegacySessionHeaderSchema = Type.Object({
  ...header,
  version: Type.Integer({ minimum: 0, maximum: 1 }),
  seedLength: Type.Optional(Count),
});

/**
 * The first line of a log in format 0 or 1. `seedLength` counts the events that a fork inherited.
 *
 * @example
 * const header: LegacySessionHeader = { type: 'session', version: 0, id: 's1', createdAt: 0, delegationDepth: 0 };
 */
export type LegacySessionHeader = Type.Static<typeof LegacySessionHeaderSchema>;
