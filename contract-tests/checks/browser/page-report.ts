import { allChecklistItems } from './all-browser-contracts.ts';
import type { Baseline } from './baseline.ts';
import type { DomEvidence } from './screen.ts';
import type { Screenshot, Visit } from './visit.ts';

/** One item of the visual checklist. Its verdict is the result with the same id. */
export interface ChecklistRow {
  id: string;
  number: number;
  /** What stands for the item in the host's UI. */
  equivalent: string;
  shownWithoutPlugin: boolean;
  evidence: DomEvidence[];
}

/** Whether the model is given something, by the bare host and with the plugin. */
export interface Offered {
  withoutPlugin: boolean;
  withPlugin: boolean;
}

/** What a run saw in the browser. */
export interface PageReport {
  checklist: ChecklistRow[];
  /** Read from the first request of the checklist's session. Absent if the model got none. */
  toolMatrix?: { thinking: Offered; tools: ({ name: string } & Offered)[] } | undefined;
  /** Only when they were asked for. `--json` leaves them out. */
  screenshots?: Screenshot[] | undefined;
}

function toolMatrixOf({ offer }: Visit, { offer: bare }: Baseline): PageReport['toolMatrix'] {
  if (!offer || !bare) return undefined;
  return {
    thinking: { withoutPlugin: bare.thinking, withPlugin: offer.thinking },
    tools: [...new Set([...bare.tools, ...offer.tools])]
      .toSorted()
      .map((name) => ({ name, withoutPlugin: bare.tools.includes(name), withPlugin: offer.tools.includes(name) })),
  };
}

export function reportPage(visit: Visit, baseline: Baseline): PageReport {
  const checklist = allChecklistItems.map(({ id, number, equivalent }) => {
    const observation = visit.observations[id];
    const evidence = observation && 'evidence' in observation ? observation.evidence : [];
    return { id, number, equivalent, shownWithoutPlugin: baseline.shown.includes(id), evidence };
  });
  const screenshots = visit.screenshots.length > 0 ? visit.screenshots : undefined;
  return { checklist, toolMatrix: toolMatrixOf(visit, baseline), screenshots };
}
