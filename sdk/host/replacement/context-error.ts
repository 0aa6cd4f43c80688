import { OperationError } from '../../contracts/operations/operation-error.ts';

const STATUS = {
  'bad-plan': 400,
  'blank-content': 400,
  'session-not-found': 404,
  'message-not-found': 404,
  'span-not-on-surface': 409,
  'splits-tool-call': 409,
  'rule-violation': 409,
  'attachment-missing': 409,
  'images-unsupported': 409,
  'agent-busy': 409,
  'agent-unavailable': 409,
  'operation-in-progress': 409,
  'session-changed': 409,
  cancelled: 409,
  'unknown-format': 501,
  'host-unsupported': 501,
  'host-failed': 500,
  'write-failed': 500,
  'flush-failed': 500,
  'host-timeout': 504,
};

const WHAT_WAS_WRITTEN = {
  nothing: 'Nothing was written.',
  bookkeeping: "The log gained bookkeeping only: the model's context is unchanged and no prompt is queued.",
  part: 'The rest was not written.',
  unsaved: 'The whole change is in the running session, but is not confirmed on disk. Do not repeat it.',
};

/**
 * Why a read or write of a session failed. docs/context-replacement.md explains each code.
 *
 * @example
 * const worthRetrying: ContextErrorCode[] = ['agent-busy', 'operation-in-progress'];
 */
export type ContextErrorCode = keyof typeof STATUS;

/**
 * How much of a failed change is in the session.
 *
 * @example
 * const safeToRepeat = (written: Written) => written === 'nothing' || written === 'bookkeeping';
 */
export type Written = keyof typeof WHAT_WAS_WRITTEN;

/**
 * A refused or failed use of a session. Its message ends with what was written. Thrown from an operation's handler,
 * it becomes the answer.
 *
 * @example
 * try {
 *   await replaceContext(ctx, request);
 * } catch (error) {
 *   if (!(error instanceof ContextError) || error.written !== 'nothing') throw error;
 * }
 */
export class ContextError extends OperationError {
  override readonly name: string = 'ContextError';
  declare readonly code: ContextErrorCode;
  /** The message, less its last words on what was written. */
  readonly reason: string;
  readonly written: Written;

  constructor(code: ContextErrorCode, reason: string, options: ErrorOptions & { written?: Written } = {}) {
    const { written = 'nothing', ...rest } = options;
    super(code, `${reason} ${WHAT_WAS_WRITTEN[written]}`, { ...rest, status: STATUS[code] });
    this.reason = reason;
    this.written = written;
  }
}
