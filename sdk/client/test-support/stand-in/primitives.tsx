// A stand-in for packages/client/ui-primitives/src/index.ts@eb0a43c: icons named by weight, blocks that need `labels`.
const icon = (name: string) => () => <svg data-icon={name} width={16} height={16} />;
const ICONS = ['EditOutline', 'TrashOutline', 'BranchOutline', 'Sparkle'];

export const primitives = {
  ...Object.fromEntries(ICONS.map((name) => [`Icon${name}Regular`, icon(name)])),
  Tooltip: ({ children }: any) => children,
  Button: ({ children, onClick, disabled }: any) => <button {...{ onClick, disabled }}>{children}</button>,
  Modal: ({ open, footer }: any) => open && footer,
  DisclosureRow: ({ title, collapsedContent, onToggle, open, children }: any) => (
    <div>
      <button onClick={onToggle}>{title}</button>
      {collapsedContent}
      {open && children}
    </div>
  ),
  MarkdownText: ({ text, labels }: any) => <p>{`${text} | ${labels.code.copyLabel} | ${labels.footnotes}`}</p>,
  DiffBlock: ({ diffs, labels }: any) => <p>{`${diffs[0].newText} | ${labels.expand(2)} | ${labels.wrapLabel}`}</p>,
  TerminalBlock: ({ command, exitCode, labels }: any) => <p>{`${command} | ${labels.exitCode(exitCode)}`}</p>,
  ReadBlock: ({ label, lines, totalLines, labels }: any) => (
    <p>{`${label} | ${labels.window(lines.length, totalLines)}`}</p>
  ),
  SearchBlock: ({ kind, paths, total, truncated, labels }: any) => (
    <p>{`${kind} | ${labels.pathsSummary(paths.length, total, truncated)}`}</p>
  ),
  WebBlock: ({ url, labels }: any) => <p>{`${url} | ${labels.http} | ${labels.markdown.code.copyLabel}`}</p>,
};
