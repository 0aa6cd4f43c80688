import { describeEvidence } from '../checks/browser/describe-evidence.ts';
import type { Offered, PageReport } from '../checks/browser/page-report.ts';
import type { CheckResult } from '../checks/check.ts';
import { counted } from './session-text.ts';
import { statusOf, type Status } from './summary.ts';

type ToolMatrix = NonNullable<PageReport['toolMatrix']>;

export interface ChecklistLine {
  number: number;
  title: string;
  status: Status;
  shownWithoutPlugin: boolean;
  equivalent: string;
  /** The looks at the DOM, after the reason if it was skipped. */
  evidence: string[];
}

/** Each item of the checklist with its verdict. */
export function checklistOf({ checklist }: PageReport, results: CheckResult[]): ChecklistLine[] {
  return checklist.flatMap(({ id, evidence, ...row }) => {
    const result = results.find((candidate) => candidate.id === id);
    if (!result) return [];
    const lines = [...(result.reason === undefined ? [] : [result.reason]), ...evidence.map(describeEvidence)];
    return { ...row, title: result.title, status: statusOf(result), evidence: [...new Set(lines)] };
  });
}

export function yesOrNo(value: boolean): string {
  return value ? 'yes' : 'no';
}

export const TOOL_MATRIX_HEADINGS = ['The model receives', 'With no plugin', 'With the plugin'];

/** The tool matrix as cells. Tools that fare alike share a row. */
export function toolMatrixRows({ thinking, tools }: ToolMatrix): [string, string, string][] {
  const row = (label: string, offered: Offered): [string, string, string] => [
    label,
    yesOrNo(offered.withoutPlugin),
    yesOrNo(offered.withPlugin),
  ];
  const kinds: Offered[] = [
    { withoutPlugin: false, withPlugin: true },
    { withoutPlugin: true, withPlugin: false },
    { withoutPlugin: true, withPlugin: true },
  ];
  const toolRows = kinds.flatMap((kind) => {
    const alike = tools.filter(
      (tool) => tool.withoutPlugin === kind.withoutPlugin && tool.withPlugin === kind.withPlugin,
    );
    return alike.length === 0 ? [] : [row(alike.map(({ name }) => name).join(', '), kind)];
  });
  return [row('Thinking', thinking), ...toolRows];
}

/** The tool matrix in a sentence. */
export function offerOf({ thinking, tools }: ToolMatrix): string {
  const change = (verb: string, changed: ToolMatrix['tools']): string =>
    changed.length === 0 ? '' : ` The plugin ${verb} ${changed.map(({ name }) => name).join(', ')}.`;
  const offered = tools.filter(({ withPlugin }) => withPlugin);
  const added = offered.filter(({ withoutPlugin }) => !withoutPlugin);
  const removed = tools.filter(({ withPlugin }) => !withPlugin);
  const summary = `The model gets ${counted(offered.length, 'tool')}, with thinking ${thinking.withPlugin ? 'on' : 'off'}.`;
  return summary + change('adds', added) + change('removes', removed);
}
