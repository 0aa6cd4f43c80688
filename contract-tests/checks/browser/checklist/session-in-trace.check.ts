import { defineChecklistItem } from '../checklist-item.ts';
import { PROMPTS } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/session-in-trace',
  number: 10,
  title: 'The trace page lists this session',
  equivalent:
    "The host has no trace page across sessions. Trajectory is the open session's own, and lists both its turns.",
  impact: 'The trace is empty, or of another session.',
  view: 'trace',
  needsText: PROMPTS,
  async observe(screen) {
    for (const text of PROMPTS) await screen.see(UI.traceRow('user'), { text });
  },
});
