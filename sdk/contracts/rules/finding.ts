const USE_THE_SDK = 'Replace context through the SDK, which writes the audit and the carrier together.';
const LEAVE_TO_THE_HOST = 'Leave these events to the host, and start work through its agent API.';

/** Every rule over events, with what the author of the event should change. */
export const EVENT_RULES = {
  'event/envelope': 'Write events with session.append, which builds the envelope.',
  'event/type': 'Append only event types that the host defines. Keep plugin state in a store keyed by message id.',
  'event/payload': 'Write exactly the fields that the host defines. Keep plugin state in a store keyed by message id.',
  'event/subagent-version':
    'No plugin is at fault: DSH 0.1.0 writes this itself. Export the session before you upgrade.',
  'event/value': 'Give the field the type that the host writes, or use the host service that owns this event.',
  'message/identity': 'Give the message an id, the role of its event type, a list of blocks and a source with a kind.',
  'message/repeated-id':
    'Give each message a new id, such as crypto.randomUUID(), also when it repeats an earlier one.',
  'message/source':
    'Use {kind: "plugin", plugin: <name>} up to format 3 and {kind: "plugin:<name>"} from format 4. The SDK picks for you.',
  'message/content': 'Use well-formed text, image and file blocks. Put tool output in a tool result.',
  'surface/operation': "Give each message, and nothing else, a surfaceOp in this format's spelling.",
  'surface/range': 'Take both endpoints from session.surface.nodes, in that order, in the tick of the write.',
  'surface/citations': 'Cite the audit and each shadowed surface node once. Do not cite a numeric interval of seqs.',
  'surface/result-rewrite': 'Replace one tool result, inside a turn, with a copy that differs only in its content.',
  'surface/assistant-replacement': 'Use a user/message as the carrier of a replacement.',
  'surface/system-head': 'Start the span after the system message, and change the prompt through the host service.',
  'surface/before-first-step': 'Queue the message with agent.inject, so that the host writes it inside a step.',
  'surface/tool-pairing': 'Keep a tool call and all its results together, and write only while the agent is idle.',
  'surface/empty-message': 'Give every user message some text. A carrier that only removes a span needs a short note.',
  'audit/span': 'List exactly the current surface nodes from shadowedRange.start to shadowedRange.end.',
  'audit/price': "Set shadowedTokenCount to the sum of the host meter's prices for the shadowed nodes.",
  'audit/carrier': USE_THE_SDK,
  'stream/chunk': 'Emit only the stream chunks that the host defines, and close each block.',
  'stream/usage': 'Report inputTokens, outputTokens and the cache counts as whole numbers from 0.',
  'stream/citations': 'Let the agent loop write assistant messages.',
  'lifecycle/turn': LEAVE_TO_THE_HOST,
  'lifecycle/step': LEAVE_TO_THE_HOST,
  'lifecycle/tool': 'Register a tool and let the host log its calls and results.',
  'lifecycle/dispatch': 'Let the host log the calls that run_code makes.',
  'lifecycle/compaction': "Compact through the host's compaction service, or use a compaction/prune audit.",
  'lifecycle/retry': 'Let the host log its retries.',
  'lifecycle/command': 'Register a command and let the host log its runs.',
  'lifecycle/title': "Set titles through the host's title service.",
  'lifecycle/inbox': "Change the queue through the agent's inbox API.",
  'lifecycle/seed': "Fork sessions through the host's session service.",
} as const;

/** The rules over a log's file, which only the reader applies. */
export type FileRule =
  | 'log/unreadable'
  | 'log/header'
  | 'log/format'
  | 'log/snapshot'
  | 'log/frame'
  | 'log/row'
  | 'log/torn-tail'
  | 'log/limit'
  | 'log/location';

export type EventRule = keyof typeof EVENT_RULES;

/**
 * One thing that is wrong with a session.
 *
 * @example
 * const lostAtUpgrade = findings.filter((finding: SessionFinding) => finding.refusedBy === 'upgrade');
 */
export interface SessionFinding {
  rule: EventRule | FileRule;
  severity: 'error' | 'warning';
  /**
   * `host`: the log's own host cannot load, show, meter or resume it. `upgrade`: a later migration refuses it.
   * `model`: the host stores it, but every later model request is malformed. Absent for a mere risk.
   */
  refusedBy?: 'host' | 'upgrade' | 'model';
  /** With `upgrade`, the first format whose hosts refuse the log. */
  format?: number;
  /** The event at fault. */
  seq?: number;
  /** The line of the decompressed log. The header is line 1. */
  line?: number;
  message: string;
  fix: string;
  /** The plugin that wrote the event, where the log says. */
  plugin?: string;
}
