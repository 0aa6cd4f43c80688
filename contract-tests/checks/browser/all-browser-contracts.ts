import type { BrowserContract } from './browser-contract.ts';
import type { ChecklistItem } from './checklist-item.ts';

export const allChecklistItems: ChecklistItem[] = Object.values(
  import.meta.glob<ChecklistItem>('./checklist/*.check.ts', { eager: true, import: 'default' }),
).toSorted((left, right) => left.number - right.number);

export const allBrowserContracts: BrowserContract[] = [
  ...Object.values(import.meta.glob<BrowserContract>('./contracts/*.check.ts', { eager: true, import: 'default' })),
  ...allChecklistItems,
];
