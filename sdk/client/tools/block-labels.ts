// Newer hosts' blocks carry no text of their own. These are the keys of the host's `conversation` dictionary that its
// own rows give them: packages/client/ui-tool/src/client/tool/models/primitive-labels.ts@eb0a43c.

export type Translate = (key: string, values?: Record<string, unknown>) => string;

type Card = 'terminal' | 'diff' | 'read' | 'search' | 'web';

/** The `labels` of one card's block. A block ignores the labels of the others. */
export function blockLabels(card: Card, t: Translate): object {
  const toolbarLabels = {
    codeLabel: t('codeBlock.title'),
    wrapLabel: t('codeBlock.wrap'),
    unwrapLabel: t('codeBlock.unwrap'),
  };
  const counted = (key: string) => (count: number) => t(key, { count, n: count });
  const searchKey = (shape: string, truncated: boolean): string => `search.${shape}${truncated ? '.truncated' : ''}`;
  const own = (names: string[]): object => Object.fromEntries(names.map((name) => [name, t(`${card}.${name}`)]));
  return {
    ...toolbarLabels,
    ...own(PLAIN_LABELS[card]),
    copy: t('copy'),
    copied: t('copied'),
    collapse: t('collapse'),
    expand: counted(`${card}.expandRest`),
    expandAria: counted(`${card}.expandAria`),
    signal: (signal: string) => t('terminal.signal', { signal }),
    exitCode: (code: number) => t('terminal.exitCode', { code }),
    commandLine: counted('terminal.commandLine'),
    window: (shown: number, total: number) => t('read.window', { shown, total }),
    pathsSummary: (shown: number, total: number, truncated: boolean) =>
      t(searchKey('paths', truncated), { shown, total }),
    matchesSummary: (shown: number, total: number, files: number, truncated: boolean) =>
      t(searchKey('matches', truncated), { shown, total, files }),
    markdown: {
      code: { copyLabel: t('copy'), copiedLabel: t('copied'), toolbarLabels },
      footnotes: t('markdown.footnotes'),
    },
  };
}

const PLAIN_LABELS: Record<Card, string[]> = {
  terminal: ['collapseAria', 'running', 'failed', 'done', 'noOutput', 'noExitCode'],
  diff: ['collapseAria'],
  read: ['collapseAria'],
  search: ['collapseAria', 'noResults'],
  web: ['noResults', 'sourcesTruncated', 'http', 'contentTruncated'],
};
