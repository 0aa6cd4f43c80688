import { defineChecklistItem } from '../checklist-item.ts';
import { CALLS } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/json-payload',
  number: 9,
  title: "A call's arguments can be read as JSON",
  equivalent: 'In Trajectory, where Inspect leads, the Payload tab of a call holds all its arguments.',
  impact: 'The exact arguments of a call cannot be inspected.',
  view: 'trace',
  async observe(screen) {
    const row = UI.traceRowOf(CALLS.edit.id);
    await screen.see(row);
    await screen.click(row);
    await screen.click(UI.detailTab('input'));
    for (const text of Object.values(CALLS.edit.arguments)) await screen.see(UI.detailPanel('input'), { text });
  },
});
