import { SINCE } from '../formats.ts';
import { isCount, type JsonRecord, quote } from '../json.ts';
import type { Check, LogState, Step } from './log-state.ts';

function describe({ turn, step }: Step | JsonRecord): string {
  return `turn ${quote(turn)}, step ${quote(step)}`;
}

function stepProblem({ cursor, event }: LogState, data: JsonRecord): string | undefined {
  const { step } = cursor;
  if (step && step.turn === data.turn && step.step === data.step) return undefined;
  return `The ${event.type} is for ${describe(data)}, but ${step ? describe(step) : 'no step'} is open.`;
}

export const requireTurn: Check = (log, _data, event) => {
  if (!log.cursor.turn) log.reportRelationship('lifecycle/turn', `The ${event.type} is outside a turn.`);
};

export const requireStep: Check = (log, data) => {
  const problem = stepProblem(log, data);
  if (problem !== undefined) log.reportRelationship('lifecycle/step', problem);
};

/** As {@link requireStep}, for the events that the meter of every host matches to a step. */
export const requireMeteredStep: Check = (log, data) => {
  const problem = stepProblem(log, data);
  if (problem !== undefined) log.report('lifecycle/step', problem, SINCE.always);
};

/** Old hosts could resume without closing a turn. The migrations out of formats 1 and 3 close it for them. */
function isRepairedRestart({ cursor, event, format }: LogState): boolean {
  return format < SINCE.toolRole && !cursor.step && cursor.queuedAt === event.seq - 1;
}

export const startTurn: Check = (log, { turn }) => {
  const { cursor } = log;
  if (cursor.turn && !isRepairedRestart(log)) {
    log.reportRelationship(
      'lifecycle/turn',
      `Turn ${quote(turn)} starts while turn ${quote(cursor.turn.number)} is open.`,
    );
  } else if (turn !== cursor.nextTurn) {
    log.reportRelationship('lifecycle/turn', `Turn ${quote(turn)} starts where turn ${cursor.nextTurn} is due.`);
  }
  cursor.turn = { number: turn };
  cursor.nextTurn = (isCount(turn) ? turn : cursor.nextTurn) + 1;
  cursor.nextStep = 1;
  cursor.turns += 1;
};

export const endTurn: Check = (log, { turn }) => {
  const { cursor } = log;
  if (!cursor.turn || cursor.turn.number !== turn) {
    log.reportRelationship('lifecycle/turn', `Turn ${quote(turn)} ends, but is not open.`);
  } else if (cursor.step) {
    log.reportRelationship('lifecycle/turn', `Turn ${quote(turn)} ends while ${describe(cursor.step)} is open.`);
  }
  cursor.turn = undefined;
  log.hold('open step', undefined);
};

export const startStep: Check = (log, data) => {
  const { cursor } = log;
  const subject = `The step/start for ${describe(data)}`;
  if (cursor.step) {
    log.report('lifecycle/step', `${subject} comes while ${describe(cursor.step)} is open.`, SINCE.always);
  } else if (!cursor.turn || cursor.turn.number !== data.turn) {
    log.reportRelationship('lifecycle/step', `${subject} is outside that turn.`);
    // A load closes an unfinished step in the name of the open turn, and the meter then finds no such step.
    if (cursor.turn) log.hold('open step', log.finding('lifecycle/step', `${subject} cannot be closed.`, SINCE.always));
  } else if (data.step !== cursor.nextStep) {
    log.reportRelationship('lifecycle/step', `${subject} comes where step ${cursor.nextStep} is due.`);
  }
  cursor.step = { turn: data.turn, step: data.step };
  cursor.nextStep = (isCount(data.step) ? data.step : cursor.nextStep) + 1;
  cursor.hasHadStep = true;
};

export const endStep: Check = (log) => {
  log.cursor.step = undefined;
  log.hold('open step', undefined);
};
