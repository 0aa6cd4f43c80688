const MAX_LINES = 12;
const MAX_LINE_LENGTH = 400;
const FRAME = /^\s+at /;
const PLUGIN_FRAME = /[\\/]profiles[\\/]\w+[\\/]node_modules[\\/]/;
/** What Node prints around an uncaught error: the line that threw it, a caret, brackets and its own version. */
const NOISE = /^\s*(\^+|[[\]{}],?|\.\.\. \d+ .*|Node\.js v[\d.]+|dsh web: .*|throw .*|file:\S+:\d+)?\s*$/;

/** The lines of a host's output that say what went wrong: messages and the plugin's frames, once each. */
export function gistOf(output: string): string {
  const lines = output
    .split(/\r?\n/)
    .filter((line) => !NOISE.test(line) && (!FRAME.test(line) || PLUGIN_FRAME.test(line)))
    .map((line) => line.trim().replace(/ \{$/, '').slice(0, MAX_LINE_LENGTH));
  const distinct = [...new Set(lines)];
  // What a plugin printed earlier matters less than the error.
  const firstError = Math.max(
    0,
    distinct.findIndex((line) => /Error\b|fatal|ERR_/.test(line)),
  );
  return distinct.slice(firstError, firstError + MAX_LINES).join('\n');
}
