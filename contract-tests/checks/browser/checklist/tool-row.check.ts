import { defineChecklistItem } from '../checklist-item.ts';
import { CALLS, FILE } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/tool-row',
  number: 4,
  title: 'Each tool call has a row with its arguments',
  equivalent: 'In Chat, each call is a row that shows its command or its file.',
  impact: 'The chat does not say what the agent runs.',
  view: 'chat',
  async observe(screen) {
    await screen.see(UI.toolRow(CALLS.shell.id), { text: CALLS.shell.arguments.command });
    for (const { id } of [CALLS.read, CALLS.edit]) await screen.see(UI.toolRow(id), { text: FILE.path });
  },
});
