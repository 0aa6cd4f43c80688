import { defineChecklistItem } from '../checklist-item.ts';
import { CALLS } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/diff-card',
  number: 5,
  title: 'An edit is shown as a diff',
  equivalent: 'In Chat, the Edit row opens to a diff card with the old and the new line.',
  impact: 'The chat does not say what an edit changed.',
  view: 'chat',
  needsTools: [CALLS.edit.name],
  async observe(screen) {
    const { id, name, arguments: edit } = CALLS.edit;
    // A plugin that draws the row itself may draw the diff in its own way.
    const card = (await screen.isRowRedrawn(name)) ? UI.toolRow(id) : `${UI.toolRow(id)} ${UI.diffCard}`;
    for (const text of [edit.old_string, edit.new_string]) await screen.see(card, { text });
  },
});
