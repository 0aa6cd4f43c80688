import { defineChecklistItem } from '../checklist-item.ts';
import { PROMPTS } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/user-bubble',
  number: 1,
  title: 'Each prompt is shown',
  equivalent: 'In Chat, each prompt is a row of its own.',
  impact: 'Prompts are missing from the chat.',
  view: 'chat',
  needsText: PROMPTS,
  async observe(screen) {
    for (const text of PROMPTS) await screen.see(UI.userRow, { text });
  },
});
