import { createElement, type ReactNode, useMemo, useState } from 'react';
import { textOf } from '../../contracts/blocks.ts';
import type { ContentBlock } from '../../contracts/schemas/content.ts';
import type { ToolResultView } from '../../contracts/schemas/tool-view.ts';
import { resolveToolView } from '../../contracts/tool-views/resolve-tool-view.ts';
import { hostPrimitive } from '../host-seam.ts';
import type { HostRunningCall, HostSettledCall } from '../host-shapes.ts';
import { Button, Icon, type IconName } from '../ui/primitives.ts';
import { ErrorBoundary } from '../error-boundary.ts';
import { useStrings } from '../strings.ts';
import { useStyles } from '../ui/use-styles.ts';
import type { Translate } from './block-labels.ts';
import { CardBody } from './card-body.tsx';

const CSS = `
.dsh-kit-tool-summary{min-width:0;overflow:hidden;text-overflow:ellipsis;white-space:nowrap;font-size:14px;line-height:24px;
color:var(--dsw-alias-label-tertiary)}
.dsh-kit-tool-summary:before{content:"·";margin:0 8px;color:var(--dsw-alias-label-caption)}
.dsh-kit-tool[data-state=error] .dsh-kit-tool-summary{color:var(--dsw-alias-state-error-primary)}
.dsh-kit-tool-body{display:grid;grid-template-columns:100%;gap:4px;margin:4px 0 4px 4px}
.dsh-kit-tool-body>*{margin:0}
.dsh-kit-tool-body>button{justify-self:start;height:22px;font-size:11px;color:var(--dsw-alias-label-secondary)}
.dsh-kit-tool:not(:hover) .dsh-kit-tool-body>button:not(:focus-visible){opacity:0}
.dsh-kit-tool-text{max-height:150px;overflow:auto;padding:12px 16px;border:1px solid var(--dsw-alias-border-l1);border-radius:12px;
white-space:pre-wrap;overflow-wrap:anywhere;font:var(--dsw-font-markdown-code-block-small);
background:var(--dsw-alias-markdown-code-block);color:var(--dsw-alias-label-secondary)}`;

const STRINGS = { en: { inspect: 'Inspect' }, zh: { inspect: '查看轨迹' } };

const ICONS: Record<ToolResultView['card'], IconName> = {
  generic: 'Sparkle',
  terminal: 'Api',
  diff: 'Edit',
  read: 'Browse',
  search: 'Search',
  web: 'Globe',
};

export interface ToolCardProps {
  toolName: string;
  block: HostRunningCall | HostSettledCall;
  inspect?: (() => void) | undefined;
  t: Translate;
}

/** One call of a tool: a line that opens to its card, or to its input and output if it has none. */
export function ToolCard({ toolName, block, inspect, t }: ToolCardProps): ReactNode {
  useStyles(CSS);
  const strings = useStrings(STRINGS);
  const [open, setOpen] = useState(false);
  const { state, view, input, output } = useMemo(() => readCall(toolName, block), [toolName, block]);
  const summary = state === 'running' ? t('row.running') : summaryOf(view, state === 'error' ? output : input);
  const plain = [input, output].map((text, index) => text && <Text key={index} text={text} />);

  const body = open && (
    <div className="dsh-kit-tool-body">
      <ErrorBoundary label={`The card of ${toolName}`} fallback={plain}>
        {view.card === 'generic' ? plain : <CardBody view={view} t={t} />}
      </ErrorBoundary>
      {inspect && (
        <Button variant="outline" size="sm" onClick={inspect}>
          {strings.inspect}
        </Button>
      )}
    </div>
  );
  const row = {
    icon: <Icon name={state === 'error' ? 'Warning' : ICONS[view.card]} size={14} />,
    title: toolName,
    collapsedContent: summary && <span className="dsh-kit-tool-summary">{summary}</span>,
    open,
    onToggle: () => setOpen(!open),
    expandable: true,
    expandOnRowClick: true,
    keepContentWhenOpen: true,
  };
  return (
    <div className="dsh-kit-tool" data-tool={toolName} data-state={state}>
      {createElement(hostPrimitive<typeof row>('DisclosureRow'), row, body)}
    </div>
  );
}

function Text({ text }: { text: string }): ReactNode {
  return <div className="dsh-kit-tool-text">{text}</div>;
}

interface Call {
  state: 'running' | 'error' | 'ok';
  view: ToolResultView;
  input: string;
  output: string;
}

function readCall(name: string, block: ToolCardProps['block']): Call {
  if (!('kind' in block))
    return { state: 'running', view: { card: 'generic' }, input: block.argsRaw ?? '', output: '' };

  const { meta, isError } = block;
  const content = block.content as ContentBlock[];
  const input = block.call?.argsRaw ?? '';
  const view = resolveToolView({ name, arguments: input, content, meta, isError });
  const output = textOf((view.card === 'generic' && view.content) || content);
  return { state: isError ? 'error' : 'ok', view, input, output };
}

function summaryOf(view: ToolResultView, otherwise: string): string {
  if (view.title !== undefined) return view.title;
  if (view.card === 'diff') return [...new Set(view.diffs.map((diff) => diff.path))].join(', ');
  if (view.card === 'read') return view.path;
  if (view.card === 'web' && view.kind === 'fetch') return view.url;
  return otherwise.split('\n', 1).join('');
}
