import { defineChecklistItem } from '../checklist-item.ts';
import { STEPS } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/step-boundaries',
  number: 11,
  title: 'Each step has a boundary',
  equivalent: 'In Trajectory, a Request marker starts each step. Chat draws none.',
  impact: 'Nothing marks where one model request ends.',
  view: 'trace',
  async observe(screen) {
    await screen.see(UI.stepBoundary, { count: STEPS, onHover: true });
  },
});
