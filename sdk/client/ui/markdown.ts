import { createElement, type ReactNode, useMemo } from 'react';
import { hostPrimitive, markdownLabelProps } from '../host-seam.ts';
import { useStrings } from '../strings.ts';

const STRINGS = {
  en: {
    copyLabel: 'Copy',
    copiedLabel: 'Copied',
    toolbarLabels: { codeLabel: 'Code', wrapLabel: 'Wrap lines', unwrapLabel: 'Do not wrap lines' },
    footnotes: 'Footnotes',
  },
  zh: {
    copyLabel: '复制',
    copiedLabel: '已复制',
    toolbarLabels: { codeLabel: '代码', wrapLabel: '自动换行', unwrapLabel: '取消自动换行' },
    footnotes: '脚注',
  },
};

/**
 * Draws Markdown as the host draws a reply. HTML in it stays text.
 *
 * @example
 * <Markdown text={note.body} />
 */
export function Markdown({ text }: { text: string }): ReactNode {
  const strings = useStrings(STRINGS);
  const labels = useMemo(() => {
    const { footnotes, ...code } = strings;
    return markdownLabelProps(code, footnotes);
  }, [strings]);
  return createElement(hostPrimitive<{ text: string }>('MarkdownText'), { text, ...labels });
}
