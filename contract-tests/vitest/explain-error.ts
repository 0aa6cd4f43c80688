import { KitError } from '../../sdk/contracts/kit-error.ts';

/** vitest prints an error's message and none of its fields, so the fix goes into the message. */
export function rethrowWithFix(thrown: unknown): never {
  if (thrown instanceof KitError && !thrown.message.endsWith(thrown.fix)) thrown.message += `\nFix: ${thrown.fix}`;
  throw thrown;
}
