// The host builds a session's history page from projections, and fails the whole page if one has a bad value.
import { SINCE } from '../formats.ts';
import { anything, flag, listOf, name, nullOr, oneOf, open, positive, type Shape, tagged, text } from '../shape.ts';
import type { Check } from './log-state.ts';

/** These projections read fields of the event's data whatever it is. */
export const requireData: Check = (log, _data, event) => {
  if (event.data === null) log.report('event/value', `The data of ${event.type} is null.`, SINCE.always);
};

/** A projection that shows only the last value, so a later event of the same type puts a bad one right. */
function lastValue(shape: Shape): Check {
  return (log, data, event) => {
    const problem = shape(data);
    const message = problem && `In ${event.type}, data${problem}, so the history cannot be shown.`;
    log.hold(event.type, message === undefined ? undefined : log.finding('event/value', message, SINCE.always));
  };
}

const todo = open({ content: text, status: oneOf('pending', 'in_progress', 'completed') });

export const checkTitleValue: Check = lastValue(open({ title: nullOr(name) }));
export const checkTodos: Check = lastValue(open({ todos: nullOr(listOf(todo)) }));
export const checkPlanMode: Check = lastValue(open({ active: flag }));
export const checkContextWindow: Check = lastValue(open({}, { contextWindow: positive }));

/** A new turn clears the list of todos. */
export const clearTodos: Check = (log) => log.hold('todo/write', undefined);

const command = tagged('name', { plan: open({}, { args: text }) }, anything);

export const checkPlanCommand: Check = (log, data) => {
  const problem = command(data);
  if (problem !== undefined) log.report('event/value', `In command/run, data${problem}.`, SINCE.always);
};

/** The plan projection takes a success with no id for that of a plan command, and then fails to find one. */
export const checkCommandOutcome: Check = (log, { commandId, kind }) => {
  if (commandId !== undefined || kind !== 'success') return;
  log.report('event/value', 'The command/done has no commandId, so the history cannot be shown.', SINCE.always);
};
