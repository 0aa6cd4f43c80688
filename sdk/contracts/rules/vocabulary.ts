import { NEWEST_FORMAT } from '../formats.ts';

/** Event types, by the first and last format that has them. */
const GENERATIONS: [first: number, last: number, types: string][] = [
  [
    0,
    NEWEST_FORMAT,
    `agent-preset/selected agent/inbox/spliced approval/asked approval/decided approval/policy assistant/message
    command/done command/run compaction/end compaction/prune compaction/start compaction/summary feedback/record
    goal/change hook/invoked hook/result llm/retry llm/retry-started model/selection permission/preset plan/mode
    request/context request/header sandbox/mode schedule/change session-log-deepseek/delivery-accepted
    session/end-seed session/title session/title-llm-request step/end step/start subagent/descriptor
    subagent/model-selection-policy team/member team/message/delivered team/message/queued team/task todo/write
    tool-workflow/agent-end tool-workflow/agent-start tool-workflow/run-end tool-workflow/run-start tool/call
    tool/result turn/end turn/start user/message web/deepseek-search-llm-request`,
  ],
  [0, 1, 'assistant/chunk'],
  [0, 2, 'tool/code-dispatch tool/code-dispatch-start'],
  [2, NEWEST_FORMAT, 'assistant/attempt feedback/message-delete feedback/message-put'],
  [
    3,
    NEWEST_FORMAT,
    `deliverables/presented image/offload subagent/catalog system/message tool/ptc-dispatch tool/ptc-dispatch-start
    workspace/changes`,
  ],
  [4, NEWEST_FORMAT, 'developer/message'],
];

function typesWhere(test: (first: number, last: number) => boolean): Set<string> {
  return new Set(GENERATIONS.filter(([first, last]) => test(first, last)).flatMap((row) => row[2].split(/\s+/)));
}

/** The types that hosts of one format are known to write. */
export function eventTypesOf(format: number): ReadonlySet<string> {
  return typesWhere((first, last) => first <= format && format <= last);
}

/** Types that an earlier format had, and that no host of this one can have brought back. */
export function retiredEventTypes(format: number): ReadonlySet<string> {
  return typesWhere((_first, last) => last < format)
    .add('mode/set')
    .add('request/header-delta');
}
