import type { Turn } from '../../harness/turn.ts';
import type { LiveVerdict } from '../live/live-contract.ts';
import { cutShort, type BrowserContext, type BrowserContract } from './browser-contract.ts';
import { describeEvidence } from './describe-evidence.ts';
import type { Screen } from './screen.ts';

/** Which part of the page is open while an item looks. */
export type View = 'chat' | 'trace';

interface ItemDefinition {
  id: string;
  title: string;
  /** Its place in the checklist, from 1 to 12. */
  number: number;
  /** What stands for this item in the host's UI, and what the host has no equivalent of. */
  equivalent: string;
  view: View;
  /** Completes "Users would see: ". */
  impact: string;
  /** Text that the session's log must hold. A plugin may rewrite a prompt or a reply, which is no fault of the page. */
  needsText?: readonly string[];
  /** Tools whose calls must have succeeded. A plugin may forbid one. */
  needsTools?: readonly string[];
  /** Its evidence starts with what the page showed while the second reply was unfinished. */
  citesStream?: boolean;
  observe(screen: Screen): Promise<void>;
}

/** One of the twelve things that the host's UI shows of a conversation. */
export interface ChecklistItem extends ItemDefinition, BrowserContract {
  /** Why this session gives the item nothing to look for. */
  obstacle(turns: Turn[]): string | undefined;
}

const HOW_IT_IS_JUDGED = `The kit plays a two-turn session with reasoning, a shell command, a read and an edit, and looks for
visible text, so a plugin may restyle a row or add to it. The item is an error only if the host shows it with no plugin.`;

function obstacleTo({ needsText = [], needsTools = [] }: ItemDefinition, turns: Turn[]): string | undefined {
  const unfinished = turns.find(({ outcome }) => outcome !== 'completed');
  if (unfinished) return `A turn of the checklist's session ended as "${unfinished.outcome}".`;
  const results = turns.flatMap(({ toolResults }) => toolResults);
  for (const tool of needsTools) {
    const result = results.find(({ name }) => name === tool);
    if (!result) return `The call to ${tool} did not run.`;
    if (result.isError) return `The call to ${tool} was refused: ${result.text.slice(0, 200)}`;
  }
  const events = turns.flatMap(({ entries }) => entries.map(({ event }) => event));
  const log = JSON.stringify(events.filter(({ surfaceOp }) => surfaceOp !== undefined));
  const rewritten = needsText.find((text) => !log.includes(text));
  return rewritten && `The session's messages do not hold the scripted text "${rewritten}".`;
}

function judge({ id, impact, equivalent }: ItemDefinition, { visit, baseline }: BrowserContext): LiveVerdict {
  const observation = visit.observations[id];
  if (!observation) return cutShort(visit);
  if ('skipped' in observation) return observation;
  if (observation.seen) return [];
  if (!baseline.shown.includes(id)) return { skipped: 'The host does not show this with no plugin either.' };
  return [
    {
      severity: 'error',
      message: `The page shows this with no plugin, but not with it. ${equivalent}`,
      impact,
      fix: 'Fix any session finding first. Then look for a style that hides it, or a slot entry that replaces its row. If that is what the plugin is for, waive this check.',
      evidence: observation.evidence.map(describeEvidence).join('\n'),
    },
  ];
}

export function defineChecklistItem(definition: ItemDefinition): ChecklistItem {
  return {
    ...definition,
    explanation: `Item ${definition.number} of the visual checklist. ${definition.equivalent}\n\n${HOW_IT_IS_JUDGED}`,
    obstacle: (turns) => obstacleTo(definition, turns),
    check: (context) => judge(definition, context),
  };
}
