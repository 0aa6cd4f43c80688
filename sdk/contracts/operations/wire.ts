import { OperationError } from './operation-error.ts';

/** The client states its protocol version in this header, so a host half swapped in later can refuse it. */
export const PROTOCOL_HEADER = 'x-dsh-kit-protocol';

/** No declared operation can take this name, since theirs start with a letter. */
export const HANDSHAKE_OPERATION = '_protocol';

/** Tells the client how to call each operation, which spares it the declaration and TypeBox. */
export interface Handshake {
  version: number;
  operations: Record<string, { method: 'POST' | 'GET'; readOnly: boolean }>;
}

/**
 * The JSON body of every answer from a route.
 *
 * @example
 * const reply = (await response.json()) as OperationReply<string[]>;
 * if (!reply.ok) showError(reply.error.message);
 */
export type OperationReply<Value = unknown> =
  | { ok: true; value: Value }
  | { ok: false; error: { code: string; message: string } };

export function protocolMismatch(clientVersion: number, hostVersion: number): OperationError {
  return new OperationError(
    'protocol-mismatch',
    `This page speaks version ${clientVersion} of the plugin's protocol and the host speaks version ${hostVersion}. ` +
      'Nothing was changed. Restart DSH, then reload the page.',
    { status: 409 },
  );
}
