export { defineOperations } from './define-operations.ts';
export type { Operation, OperationInput, OperationOutput, Operations } from './define-operations.ts';
export { OperationError } from './operation-error.ts';
export type { OperationReply } from './wire.ts';
