import { createElement, type ReactNode } from 'react';
import type { ToolResultView } from '../../contracts/schemas/tool-view.ts';
import { hostPrimitive } from '../host-seam.ts';
import { blockLabels, type Translate } from './block-labels.ts';

type DrawnView = Exclude<ToolResultView, { card: 'generic' }>;

/** As in the host's own rows. */
const FOLDED_LINES = 8;

/** Draws a view with the block that the host uses for that card. */
export function CardBody({ view, t }: { view: DrawnView; t: Translate }): ReactNode {
  const [name, props] = blockFor(view);
  const shared = { maxLines: FOLDED_LINES, labels: blockLabels(view.card, t) };
  return createElement(hostPrimitive<object>(name), { ...shared, ...props });
}

function blockFor(view: DrawnView): [name: string, props: object] {
  switch (view.card) {
    case 'terminal':
      return ['TerminalBlock', { ...view, command: view.title ?? '', running: false }];
    case 'diff':
      return ['DiffBlock', view];
    case 'read':
      return ['ReadBlock', { ...view, label: view.title ?? view.path }];
    case 'search':
      return ['SearchBlock', { ...view, kind: view.shape }];
    case 'web':
      return ['WebBlock', view];
  }
}
