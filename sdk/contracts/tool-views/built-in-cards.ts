// The cards that the host's own presenters derive. Each is only a candidate: the caller checks its shape.
import { fieldsOf, isCount, itemsOf, type JsonRecord } from '../json.ts';

export interface BuiltInResult {
  input: JsonRecord;
  meta: JsonRecord;
  /** The result's text, if it is a single text block. */
  text: string | undefined;
}

type Presenter = (result: BuiltInResult) => JsonRecord | undefined;

function titled(verb: string, path: unknown): JsonRecord {
  return typeof path === 'string' ? { title: `${verb} ${path}` } : {};
}

function pick(meta: JsonRecord, ...keys: string[]): JsonRecord {
  return Object.fromEntries(keys.filter((key) => meta[key] !== undefined).map((key) => [key, meta[key]]));
}

function storedDiffs(verb: string, { input, meta }: BuiltInResult): JsonRecord | undefined {
  const [first] = itemsOf(meta.diffs);
  if (first === undefined) return undefined;
  return { card: 'diff', ...titled(verb, input.file_path ?? fieldsOf(first).path), diffs: meta.diffs };
}

/** A new file has no stored diffs: its text is in the arguments. */
const write: Presenter = (result) => {
  const { diffs } = result.meta;
  if (diffs !== undefined && !(Array.isArray(diffs) && diffs.length === 0)) return storedDiffs('Write', result);
  const { file_path: path, content } = result.input;
  return { card: 'diff', ...titled('Write', path), diffs: [{ path, oldText: null, newText: content }] };
};

function hasOrderedLines({ offset, lines, totalLines }: JsonRecord): boolean {
  if (!isCount(offset) || offset < 1 || !isCount(totalLines)) return false;
  let previous = offset - 1;
  for (const { number } of itemsOf(lines).map(fieldsOf)) {
    if (!isCount(number) || number <= previous || number > totalLines) return false;
    previous = number;
  }
  return true;
}

const read: Presenter = (result) => {
  if (!hasOrderedLines(result.meta)) return storedDiffs('Read', result);
  const view = { card: 'read', ...pick(result.meta, 'path', 'offset', 'lines', 'totalLines', 'lang') };
  const body = /^<path>.*<\/path>\n<type>file<\/type>\n<content>\n([^]*)\n<\/content>$/.exec(result.text ?? '')?.[1];
  return body === undefined ? view : { ...view, content: [{ type: 'text', text: body }] };
};

/** The shell tool reports a failure in a last line of its text. */
const bash: Presenter = ({ input, text }) => {
  if (text === undefined || input.run_in_background === true) return undefined;
  const status = /\n\[(?:exit code: (\d+)|killed by signal: ([^\]\n]+))\]$/.exec(text);
  const output = text.slice(0, status?.index);
  const signal = status?.[2];
  return signal
    ? { card: 'terminal', output, signal }
    : { card: 'terminal', output, exitCode: Number(status?.[1] ?? 0) };
};

function search(shape: string, list: string): Presenter {
  return ({ meta }) =>
    meta.shape === shape ? { card: 'search', ...pick(meta, 'shape', list, 'truncated', 'total') } : undefined;
}

const webSearch: Presenter = ({ input, meta }) => {
  const title = itemsOf(input.queries)
    .filter((query) => typeof query === 'string')
    .join(', ');
  return { card: 'web', kind: 'search', ...(title && { title }), ...pick(meta, 'sources', 'truncated', 'answer') };
};

const webFetch: Presenter = ({ input, meta }) => {
  const title = typeof input.url === 'string' ? { title: input.url } : {};
  return { card: 'web', kind: 'fetch', ...title, ...pick(meta, 'url', 'statusCode', 'truncated') };
};

const edit: Presenter = (result) => storedDiffs('Edit', result);

export const BUILT_IN_CARDS: ReadonlyMap<unknown, Presenter> = new Map(
  Object.entries({
    edit,
    write,
    read,
    'fs.edit': edit,
    'fs.write': write,
    'fs.read': read,
    bash,
    grep: search('matches', 'files'),
    glob: search('paths', 'paths'),
    web_search: webSearch,
    web_fetch: webFetch,
  }),
);
