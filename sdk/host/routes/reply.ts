import type { ServerResponse } from 'node:http';
import type { Operation } from '../../contracts/operations/define-operations.ts';
import type { OperationError } from '../../contracts/operations/operation-error.ts';
import type { OperationReply } from '../../contracts/operations/wire.ts';
import { schemaProblems } from '../schema-problems.ts';

/** Throws, with nothing sent, if the value is not what the operation declares. */
export function replyWithValue(response: ServerResponse, operation: Operation, result: unknown): void {
  const problems = operation.output && schemaProblems(operation.output, result, 'output');
  if (problems !== undefined) throw new TypeError(problems);
  const value = operation.output ? (result ?? null) : null;
  reply(response, operation.status ?? 200, { ...(operation.topLevel && (value as object)), ok: true, value });
}

export function replyWithError(response: ServerResponse, { status, code, message }: OperationError): void {
  reply(response, status >= 400 && status <= 599 ? status : 500, { ok: false, error: { code, message } });
}

function reply(response: ServerResponse, status: number, envelope: OperationReply): void {
  const body = JSON.stringify(envelope);
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.end(body);
}
