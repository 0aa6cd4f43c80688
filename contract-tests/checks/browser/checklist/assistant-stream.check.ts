import { defineChecklistItem } from '../checklist-item.ts';
import { REPLIES } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/assistant-stream',
  number: 2,
  title: 'Each reply is shown',
  equivalent: 'In Chat, each reply is a row. The first look is taken while the second reply is still streaming.',
  impact: 'Replies are missing from the chat.',
  view: 'chat',
  needsText: REPLIES,
  citesStream: true,
  async observe(screen) {
    for (const text of REPLIES) await screen.see(UI.assistantRow, { text });
  },
});
