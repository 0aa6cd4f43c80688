import { diffLines } from 'diff';
import type { Colors } from 'picocolors/types.js';
import type { FileDiff, ResultCard, ToolResultView } from '../../sdk/contracts/schemas/tool-view.ts';
import { inert, inertLines } from './session-text.ts';

/** Past this many changed lines the search for a short diff turns quadratic, so both texts are shown whole. */
const MAX_EDIT_LENGTH = 2000;

function diffCard({ path, oldText, newText }: FileDiff, colors: Colors): string[] {
  const before = oldText ?? '';
  const changes = diffLines(before, newText, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: before, removed: true, added: false },
    { value: newText, removed: false, added: true },
  ];
  const lines = changes.flatMap(({ value, added, removed }) =>
    (value === '' ? [] : inertLines(value)).map((line) => {
      if (added) return colors.green(`+ ${line}`);
      return removed ? colors.red(`- ${line}`) : `  ${line}`;
    }),
  );
  return [colors.cyan(`@@ ${inert(path)}${oldText === null ? ' (new)' : ''}`), ...lines];
}

function terminalCard({ output, exitCode, signal }: ResultCard<'terminal'>, colors: Colors): string[] {
  const lines = output ? inertLines(output) : [];
  if (signal !== undefined) return [...lines, colors.red(`killed by ${inert(signal)}`)];
  return exitCode === undefined ? lines : [...lines, (exitCode === 0 ? colors.dim : colors.red)(`exit ${exitCode}`)];
}

function readCard({ path, lines, totalLines }: ResultCard<'read'>, colors: Colors): string[] {
  const width = String(totalLines).length;
  const numbered = lines.map(({ number, text }) => `${colors.dim(String(number).padStart(width))} ${inert(text)}`);
  return [colors.cyan(`${inert(path)}: ${lines.length} of ${totalLines} lines`), ...numbered];
}

function searchCard(view: ResultCard<'search'>, colors: Colors): string[] {
  const lines =
    view.shape === 'paths'
      ? view.paths.map(inert)
      : view.files.flatMap(({ path, matches }) => [
          colors.cyan(inert(path)),
          ...matches.map(({ lineNumber, line }) => `${colors.dim(`${lineNumber}:`)} ${inert(line)}`),
        ]);
  return [...lines, colors.dim(`${view.total} in all${view.truncated ? ', not all listed' : ''}`)];
}

function webCard(view: ResultCard<'web'>, colors: Colors): string[] {
  const cut = view.truncated ? [colors.dim('cut short')] : [];
  if (view.kind === 'fetch') return [`${view.statusCode} ${colors.cyan(inert(view.url))}`, ...cut];
  const sources = view.sources.map(({ url, title }) => `${colors.cyan(inert(url))} ${inert(title)}`.trimEnd());
  return [...(view.answer === undefined ? [] : inertLines(view.answer)), ...sources, ...cut];
}

function body(view: ToolResultView, colors: Colors): string[] | undefined {
  switch (view.card) {
    case 'diff':
      return view.diffs.flatMap((diff) => diffCard(diff, colors));
    case 'terminal':
      return terminalCard(view, colors);
    case 'read':
      return readCard(view, colors);
    case 'search':
      return searchCard(view, colors);
    case 'web':
      return webCard(view, colors);
    case 'generic':
      return undefined;
  }
}

/** A tool result as a card. A generic one shows `resultLines`, which is what the model reads. */
export function cardLines(view: ToolResultView, resultLines: () => string[], colors: Colors): string[] {
  const title = view.title === undefined ? view.card : `${view.card}: ${inert(view.title)}`;
  const lines = body(view, colors) ?? resultLines();
  return [`${colors.dim('┌')} ${title}`, ...lines.map((line) => `${colors.dim('│')} ${line}`), colors.dim('└')];
}
