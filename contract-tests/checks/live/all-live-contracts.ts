import type { LiveContract, Stage } from './live-contract.ts';

const STAGE_ORDER: Record<Stage, number> = {
  installed: 1,
  started: 2,
  booted: 3,
  exercised: 4,
  toggled: 5,
  stored: 6,
  restarted: 7,
  reloaded: 8,
  headless: 9,
  ended: 10,
};

export const allLiveContracts: LiveContract[] = Object.values(
  import.meta.glob<LiveContract>('./contracts/*.check.ts', { eager: true, import: 'default' }),
).toSorted((left, right) => STAGE_ORDER[left.stage] - STAGE_ORDER[right.stage]);
