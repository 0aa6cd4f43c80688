export { OperationError } from '../../contracts/operations/operation-error.ts';
export { createClient } from './create-client.ts';
export type { CallOptions, OperationsClient } from './create-client.ts';
