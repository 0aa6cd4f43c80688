// The HTTP API, shared by both halves. No operation takes a remote, a branch or a command.
import { defineOperations } from 'dsh-plugin-kit/contracts';
import * as Type from 'typebox';
import type { CauseCode } from './state/cause.ts';
import type { Outcome } from './state/journal.ts';
import type { Phase, StepName } from './state/steps.ts';

const Strings = Type.Array(Type.String());

const Cause = Type.Object({ code: Type.Unsafe<CauseCode>(Type.String()), message: Type.String() });

const Activity = Type.Object({
  agents: Type.Integer(),
  queuedPrompts: Type.Integer(),
  jobs: Type.Integer(),
  requests: Type.Integer(),
});

const Update = Type.Object({
  id: Type.String(),
  step: Type.Unsafe<StepName>(Type.String()),
  phase: Type.Unsafe<Phase>(Type.String()),
  startedAt: Type.Number(),
  stepStartedAt: Type.Number(),
  cancellable: Type.Boolean(),
  local: Type.String(),
  official: Type.Optional(Type.String()),
  conflicts: Strings,
  agentDiff: Type.String(),
  /** What the update is waiting for, in the step `drain`. */
  waitingFor: Type.Optional(Activity),
  outcome: Type.Optional(Type.Unsafe<Outcome>(Type.String())),
  cause: Type.Optional(Cause),
  warnings: Strings,
  kept: Strings,
});

const Check = Type.Object({
  at: Type.Number(),
  result: Type.Enum(['up-to-date', 'started', 'failed-before', 'error']),
  cause: Type.Optional(Cause),
});

const State = Type.Object({
  automatic: Type.Boolean(),
  checkEveryMs: Type.Number(),
  lastCheck: Type.Optional(Check),
  checkout: Type.Optional(Type.String()),
  stateDir: Type.String(),
  /** Why an update cannot start now. */
  blocker: Type.Optional(Cause),
  /** The update that is running, or else the last one. */
  update: Type.Optional(Update),
});

export type State = Type.Static<typeof State>;
export type UpdateView = Type.Static<typeof Update>;
export type Check = Type.Static<typeof Check>;

export const api = defineOperations({
  path: '/plugins/ui-adaptive-update/api',
  version: 1,
  loopbackOnly: true,
  operations: {
    state: { method: 'GET', output: State },
    idle: { method: 'GET', topLevel: true, output: Type.Object({ idle: Type.Boolean(), activity: Activity }) },
    start: { status: 202, output: State },
    cancel: { output: State },
    automatic: { input: Type.Object({ enabled: Type.Boolean() }), output: State },
  },
});
