/**
 * A refusal that crosses the wire. A handler throws it to choose the code, message and status of its answer,
 * and the browser client rejects with it.
 *
 * @example
 * throw new OperationError('dirty-tree', 'The checkout has uncommitted changes.', { status: 409 });
 */
export class OperationError extends Error {
  override readonly name: string = 'OperationError';
  readonly code: string;
  /** The HTTP status, 400 by default. In the client it is 0 when no answer arrived. */
  readonly status: number;

  constructor(code: string, message: string, options: ErrorOptions & { status?: number } = {}) {
    super(message, options);
    this.code = code;
    this.status = options.status ?? 400;
  }
}
