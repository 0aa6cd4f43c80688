import type { ServerResponse } from 'node:http';
import type { Operation, Operations } from '../../contracts/operations/define-operations.ts';
import { OperationError } from '../../contracts/operations/operation-error.ts';
import {
  HANDSHAKE_OPERATION,
  PROTOCOL_HEADER,
  protocolMismatch,
  type Handshake,
} from '../../contracts/operations/wire.ts';

const HANDSHAKE: Operation = { readOnly: true, output: {} };

/** The operation that a request may run. Throws if its name, method or protocol version is wrong. */
export function selectOperation(api: Operations, name: string, response: ServerResponse): Operation {
  const declared = Object.hasOwn(api.operations, name) ? api.operations[name] : undefined;
  const operation = name === HANDSHAKE_OPERATION ? HANDSHAKE : declared;
  if (operation === undefined) {
    const known = Object.keys(api.operations).join(', ');
    throw new OperationError('unknown-operation', `No such operation. This route has: ${known}.`, { status: 404 });
  }
  const { method, readOnly } = traits(operation);
  if (response.req.method !== method) {
    response.setHeader('allow', method);
    throw new OperationError('method-not-allowed', `Call ${name} with ${method}.`, { status: 405 });
  }
  // Callers other than the typed client state no version.
  const version = Number(response.req.headers[PROTOCOL_HEADER] ?? api.version);
  if (!readOnly && version !== api.version) throw protocolMismatch(version, api.version);
  return operation;
}

export function handshakeOf({ version, operations }: Operations): Handshake {
  const entries = Object.entries(operations).map(([name, operation]) => [name, traits(operation)] as const);
  return { version, operations: Object.fromEntries(entries) };
}

function traits({ method = 'POST', readOnly = false }: Operation): Handshake['operations'][string] {
  return { method, readOnly: readOnly || method === 'GET' };
}
