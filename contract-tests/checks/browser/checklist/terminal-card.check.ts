import { defineChecklistItem } from '../checklist-item.ts';
import { CALLS, SHELL_OUTPUT } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/terminal-card',
  number: 6,
  title: 'A command is shown with its output',
  equivalent: 'In Chat, the Bash row opens to a terminal card with the command and what it printed.',
  impact: "A command's output is missing.",
  view: 'chat',
  needsTools: [CALLS.shell.name],
  needsText: [SHELL_OUTPUT],
  async observe(screen) {
    const { id, name, arguments: call } = CALLS.shell;
    // A plugin that draws the row itself may draw the terminal in its own way.
    const card = (await screen.isRowRedrawn(name)) ? UI.toolRow(id) : `${UI.toolRow(id)} ${UI.terminalCard}`;
    for (const text of [call.command, SHELL_OUTPUT]) await screen.see(card, { text });
  },
});
