import type { IncomingMessage } from 'node:http';
import type { Operation } from '../../contracts/operations/define-operations.ts';
import { OperationError } from '../../contracts/operations/operation-error.ts';
import { schemaProblems } from '../schema-problems.ts';

const MAX_BODY_BYTES = 1024 * 1024;
const MAX_DEPTH = 128;

/** The validated input of a request. Sending none is the same as sending `{}`. */
export async function readInput(request: IncomingMessage, url: URL, operation: Operation): Promise<unknown> {
  const json =
    request.method === 'GET'
      ? Buffer.from(url.searchParams.get('input') ?? '')
      : await readBody(request, operation.maxBodyBytes ?? MAX_BODY_BYTES);
  const input = json.length === 0 ? {} : parseJson(json);
  if (operation.input === undefined) return undefined;

  if (nestsDeeperThan(input, MAX_DEPTH)) {
    throw new OperationError('invalid-input', `The input nests more than ${MAX_DEPTH} levels deep.`);
  }
  const problems = schemaProblems(operation.input, input, 'input');
  if (problems !== undefined) throw new OperationError('invalid-input', problems);
  return input;
}

async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const { 'content-type': type, 'content-length': length = '0', 'transfer-encoding': encoding } = request.headers;
  const bare = type === undefined && length === '0' && encoding === undefined;
  if (!bare && !/^application\/json\s*(;|$)/i.test(type ?? '')) {
    throw new OperationError('unsupported-media-type', 'Send the body as application/json.', { status: 415 });
  }
  if (Number(length) > maxBytes) throw tooLarge(maxBytes);

  const chunks: Buffer[] = [];
  let size = 0;
  // Destroying the request on a refusal would cut the socket before the caller could read why.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function tooLarge(maxBytes: number): OperationError {
  return new OperationError('too-large', `The body is over the limit of ${maxBytes} bytes.`, { status: 413 });
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new OperationError('invalid-json', 'The input is not JSON in UTF-8.');
  }
}

/** The parser takes any depth, but validators, handlers and `JSON.stringify` recurse. */
function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => nestsDeeperThan(member, levels - 1));
}
