import type { Colors } from 'picocolors/types.js';
import { fieldsOf, type JsonRecord } from '../../sdk/contracts/json.ts';
import type { Transcript, TranscriptEntry } from '../../sdk/session/index.ts';
import { cardLines } from './session-cards.ts';
import { counted, inert, inertLines } from './session-text.ts';

const SHOWN_SEQS = 12;
const PLAIN_SOURCES = new Set<unknown>(['user', 'model', 'tool', 'system-prompt', undefined]);

// The log may be damaged, so no field of a block is taken on trust.
function blockLines(block: JsonRecord, colors: Colors): string[] {
  const attachment = fieldsOf(block.attachment);
  switch (block.type) {
    case 'text':
      return inertLines(block.text);
    case 'reasoning':
      return ['(thinking)', ...inertLines(block.text)].map((line) => colors.dim(line));
    case 'tool-call':
      return [`${colors.magenta(`→ ${inert(block.name)}`)} ${inert(block.arguments)}`];
    case 'image':
    case 'file':
      return [
        colors.dim(
          `[${block.type} ${inert(attachment.name ?? attachment.mediaType)}, ${inert(attachment.bytes)} bytes]`,
        ),
      ];
    default:
      return [colors.dim(inert(block))];
  }
}

function heading({ seq, message, tool }: TranscriptEntry, colors: Colors): string {
  const { kind } = message.source;
  const parts = [
    ...(seq === null ? [] : [colors.dim(`#${seq}`)]),
    colors.bold(inert(message.role)),
    ...(tool?.name === undefined ? [] : [inert(tool.name)]),
    ...(PLAIN_SOURCES.has(kind) ? [] : [colors.dim(`from ${inert(kind)}`)]),
    ...(message.role === 'tool' && message.isError === true ? [colors.red('failed')] : []),
  ];
  return parts.join(' ');
}

function replacementMark(seqs: number[], colors: Colors): string[] {
  if (seqs.length === 0) return [];
  const listed = seqs.slice(0, SHOWN_SEQS).map((seq) => `#${seq}`);
  const rest = seqs.length > SHOWN_SEQS ? ` … #${seqs.at(-1)}` : '';
  return [colors.yellow(`── replaced ${counted(seqs.length, 'message')} (${listed.join(' ')}${rest}) with:`)];
}

function entryLines(entry: TranscriptEntry, colors: Colors): string[] {
  const content = (): string[] => entry.message.content.flatMap((block) => blockLines(block, colors));
  const body = entry.tool ? cardLines(entry.tool.view, content, colors) : content();
  // Only the kit's own lines start at the margin, so a message cannot pose as a heading.
  return [
    ...replacementMark(entry.replaces, colors),
    heading(entry, colors),
    ...body.map((line) => `  ${line}`.trimEnd()),
  ];
}

/** What `session show` prints for one session. */
export function renderTranscript({ header, entries }: Transcript, colors: Colors): string {
  const place = header.cwd === undefined ? '' : `, in ${inert(header.cwd)}`;
  const title = `${colors.bold(`Session ${inert(header.id)}`)} ${colors.dim(`format ${header.version}${place}`)}`;
  return `${[title, ...entries.map((entry) => entryLines(entry, colors).join('\n'))].join('\n\n')}\n`;
}
