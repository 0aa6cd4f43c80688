import { errorMessage } from '../contracts/error-message.ts';
import type { HostContext } from './context.ts';

/** Makes a contained failure visible. The host prints nothing from `ctx.logger`, hence the process warning. */
export function reportFault(ctx: Pick<HostContext, 'logger'>, what: string, error: unknown): void {
  ctx.logger.error(error);
  warnOfFault(what, error);
}

export function warnOfFault(what: string, error: unknown): void {
  const frames = error instanceof Error ? error.stack?.match(/^ +at .*$/gm) : undefined;
  process.emitWarning(`${what}: ${describe(error)}`, { type: 'DshPluginFault', detail: frames?.join('\n') });
}

function describe(error: unknown): string {
  try {
    return errorMessage(error);
  } catch {
    return 'a value with no text form was thrown';
  }
}
