const MAX_LINES = 12;
const MAX_LINE_LENGTH = 400;
const FRAME = /^\s+at /;
const PLUGIN_FRAME = /[\\/]profiles[\\/]\w+[\\/]node_modules[\\/]/;
/** Node puts the line that threw, with a caret under it, ahead of an uncaught error. */
const THROWING_LINE = /^\S.*:\d+\r?\n.*\r?\n\s*\^+\s*$/gm;
const NOISE = /^\s*([[\]{}],?|\.\.\. \d+ .*|Node\.js v[\d.]+|dsh web: .*)?\s*$/;

/** The lines of a host's output that say what went wrong: messages and the plugin's frames, once each. */
export function gistOf(output: string): string {
  const lines = output
    .replaceAll(THROWING_LINE, '')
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
