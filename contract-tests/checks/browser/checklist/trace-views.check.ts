import { defineChecklistItem } from '../checklist-item.ts';
import { CALLS, SHELL_OUTPUT } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/trace-views',
  number: 8,
  title: 'A call has a trace row, and the trace has its views',
  equivalent:
    'In Trajectory, each call is a table row and a span on the timeline, with Result and Timing tabs. The host has no graph view.',
  impact: 'The trace of a session cannot be followed.',
  view: 'trace',
  needsTools: [CALLS.shell.name],
  needsText: [SHELL_OUTPUT],
  async observe(screen) {
    const row = UI.traceRowOf(CALLS.shell.id);
    await screen.see(row, { text: CALLS.shell.name });
    await screen.see(UI.timelineSpan);
    await screen.click(row);
    await screen.click(UI.detailTab('output'));
    await screen.see(UI.detailPanel('output'), { text: SHELL_OUTPUT });
    await screen.click(UI.detailTab('timing'));
    await screen.see(UI.detailPanel('timing'), { text: /\d/ });
  },
});
