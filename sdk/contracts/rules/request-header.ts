import { SINCE } from '../formats.ts';
import { fieldsOf, isRecord, itemsOf, type JsonRecord } from '../json.ts';
import { closed, name, oneOf, open } from '../shape.ts';
import type { Check, LogState } from './log-state.ts';

const loadable = open({
  header: open(
    { config: open({ provider: name, model: name }, { reasoningEffort: name }) },
    { adapterDefaults: closed({}, { reasoningEffort: oneOf(true), maxTokens: oneOf(true) }) },
  ),
});

function loadProblem(data: JsonRecord, header: JsonRecord): string | undefined {
  if (data.reason === 'fallback') return '.reason "fallback" is retired';
  const unset = Object.keys(fieldsOf(header.adapterDefaults)).find((key) => fieldsOf(header.config)[key] === undefined);
  if (header.system === null || header.tools === null) return '.header has null for its system or tools';
  return loadable(data) ?? (unset === undefined ? undefined : `.header.config.${unset} is missing`);
}

function retiredSyntax(header: JsonRecord): string | undefined {
  if ('system' in header) return 'holds the system prompt, which belongs in a system/message';
  if (Array.isArray(header.tools) && header.tools.length === 0) return 'has an empty list of tools';
  const { adapterDefaults } = header;
  return isRecord(adapterDefaults) && Object.keys(adapterDefaults).length === 0
    ? 'has empty adapterDefaults'
    : undefined;
}

function checkDeferredTools(log: LogState, header: JsonRecord): void {
  const allowed = log.format < SINCE.toolRole ? [undefined] : [undefined, true];
  if (itemsOf(header.tools).every((tool) => allowed.some((value) => fieldsOf(tool).deferLoading === value))) return;
  log.report('event/payload', 'A tool in request/header has a deferLoading that its format forbids.', SINCE.toolRole);
}

export const checkRequestHeader: Check = (log, data, event) => {
  const { cursor } = log;
  const header = fieldsOf(data.header);
  const problem = loadProblem(data, header);
  if (problem !== undefined) log.report('event/value', `In request/header, data${problem}.`, SINCE.always);

  if (log.format >= SINCE.systemHead) {
    const retired = retiredSyntax(header);
    if (retired !== undefined) log.report('event/payload', `The request/header ${retired}.`, SINCE.systemHead);
    checkDeferredTools(log, header);
  } else if (!cursor.step && (header.system ?? '') !== (cursor.request?.system ?? '')) {
    log.report('lifecycle/step', 'The request/header changes the system prompt outside a step.', SINCE.systemHead);
  }
  if (log.format >= SINCE.toolRole) log.remember(`header ${event.seq}`, { tools: header.tools });
  cursor.request = header;
};
