import type { Static, TSchema } from 'typebox';

/**
 * One call that a plugin's host half answers at `<path>/<name>`.
 *
 * @example
 * const rename: Operation = { input: Type.Object({ title: Type.String() }), output: Type.Boolean() };
 */
export interface Operation {
  /** Without it, the operation takes no input. */
  readonly input?: TSchema;
  /** Without it, the operation answers `null`. */
  readonly output?: TSchema;
  /** `POST` by default. A `GET` operation counts as read-only and takes its input as `?input=<JSON>`. */
  readonly method?: 'POST' | 'GET';
  /** The operation changes nothing, so a client of another protocol version may still call it. */
  readonly readOnly?: boolean;
  /** The status of a successful answer; 200 by default. */
  readonly status?: 200 | 201 | 202;
  /** Repeats the fields of an object output beside `ok` and `value`, for callers that expect them there. */
  readonly topLevel?: boolean;
  /** The largest request body; 1 MiB by default. */
  readonly maxBodyBytes?: number;
  /** The time allowed for reading the request and answering it; 30 seconds by default. */
  readonly timeoutMs?: number;
}

/**
 * The operations that one route serves. Write it with {@link defineOperations}.
 *
 * @example
 * function names(api: Operations): string[] {
 *   return Object.keys(api.operations);
 * }
 */
export interface Operations {
  /** Where the route lives, such as `/api/plugins/notes`, with no trailing slash. */
  readonly path: `/${string}`;
  /** Raise it when a change would make the previous client or host half misread the other. */
  readonly version: number;
  /** Serves only callers on this machine, even when the host trusts other names. */
  readonly loopbackOnly?: boolean;
  readonly operations: Readonly<Record<string, Operation>>;
}

/**
 * What an operation takes.
 *
 * @example
 * type NewNote = OperationInput<typeof notesApi.operations.add>;
 */
export type OperationInput<O> = O extends { input: infer Input extends TSchema } ? Static<Input> : void;

/**
 * What an operation answers.
 *
 * @example
 * type Notes = OperationOutput<typeof notesApi.operations.list>;
 */
export type OperationOutput<O> = O extends { output: infer Output extends TSchema } ? Static<Output> : void;

/**
 * Declares a route's operations once, for `serveOperations` in the host half and `createClient` in the browser.
 * The client half imports the result with `import type`, so that TypeBox stays out of its bundle.
 *
 * @example
 * export const notesApi = defineOperations({
 *   path: '/api/plugins/notes',
 *   version: 1,
 *   operations: {
 *     add: { input: Type.Object({ text: Type.String() }), output: Type.Object({ count: Type.Integer() }) },
 *     list: { readOnly: true, output: Type.Array(Type.String()) },
 *   },
 * });
 */
export function defineOperations<const Api extends Operations>(api: Api): Api {
  return api;
}
