const ENTRY_FORMAT = 1;
const MAX_ENTRY_BYTES = 4096;
const MAX_LIST_ITEMS = 64;

/** Ids, codes, versions and route paths look like this; sentences, in any script, do not. */
const IDENTIFIER = /^[\w.:/@#+-]{0,128}$/;
/** A one-word message looks like an identifier, so these fields are never trusted. */
const TEXT_FIELD = /(text|content|prompt|message|markdown|reply|body|title|input|secret|password|token|apikey)s?$/i;

/** One JSON line that holds no message text and fits {@link MAX_ENTRY_BYTES}. */
export function logEntry(event: string, fields: object): string {
  const head = { v: ENTRY_FORMAT, time: new Date().toISOString(), event: withoutText(event) };
  const data: Record<string, unknown> = {};
  let room = MAX_ENTRY_BYTES - lineBytes({ ...head, data, truncated: true });
  for (const [key, value] of Object.entries(fields)) {
    if (!IDENTIFIER.test(key)) continue;
    const kept = withoutText(value, TEXT_FIELD.test(key));
    room -= lineBytes({ [key]: kept });
    if (room < 0) return line({ ...head, data, truncated: true });
    data[key] = kept;
  }
  return line({ ...head, data });
}

function withoutText(value: unknown, isText = false): unknown {
  if (typeof value === 'string') return !isText && IDENTIFIER.test(value) ? value : { chars: value.length };
  if (value === null || ['number', 'boolean', 'undefined'].includes(typeof value)) return value;
  // An error's message often quotes the input that caused it.
  if (value instanceof Error) return { name: withoutText(value.name), code: withoutText(Reflect.get(value, 'code')) };
  if (!Array.isArray(value)) return { omitted: typeof value };
  if (value.length > MAX_LIST_ITEMS || value.some(Array.isArray)) return { items: value.length };
  return value.map((item) => withoutText(item, isText));
}

function line(entry: object): string {
  return `${JSON.stringify(entry)}\n`;
}

function lineBytes(entry: object): number {
  return Buffer.byteLength(line(entry));
}
