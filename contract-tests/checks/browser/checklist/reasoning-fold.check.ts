import { defineChecklistItem } from '../checklist-item.ts';
import { REASONING } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/reasoning-fold',
  number: 3,
  title: 'Reasoning is in a fold that opens',
  equivalent: 'In Chat, the Think row opens to the whole reasoning.',
  impact: "The model's reasoning cannot be read.",
  view: 'chat',
  needsText: [REASONING[1]],
  async observe(screen) {
    await screen.see(UI.assistantRow, { text: REASONING[1] });
  },
});
