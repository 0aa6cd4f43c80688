// The seam for what a session format spells differently: replace operations and plugin sources.
import { NEWEST_FORMAT, SINCE } from '../../contracts/formats.ts';
import type { LegacyReplaceOp, ReplaceOp } from '../../contracts/schemas/event.ts';
import type { MessageSource } from '../../contracts/schemas/message.ts';
import { ContextError } from './context-error.ts';

export function replaceOp(format: number, start: number, end: number): ReplaceOp | LegacyReplaceOp {
  return format < SINCE.systemHead ? { op: 'replace', start, end } : { op: 'replace', startSeq: start, endSeq: end };
}

export function pluginSource(format: number, plugin: string): MessageSource {
  if (typeof plugin !== 'string' || plugin.trim() === '') {
    throw new ContextError('bad-plan', "`plugin` is blank. Give the plugin's package name.");
  }
  return format < SINCE.toolRole ? { kind: 'plugin', plugin } : { kind: `plugin:${plugin}` };
}

export function unknownFormat(format: unknown): ContextError {
  return new ContextError(
    'unknown-format',
    `This host stores sessions in format ${String(format)}, and the plugin knows formats 0 to ${NEWEST_FORMAT} only. ` +
      'A wrong guess could make the session unreadable for good. Update the plugin.',
  );
}
