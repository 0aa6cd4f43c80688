import { defineChecklistItem } from '../checklist-item.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/context-meter',
  number: 12,
  title: 'The context meter shows a number',
  equivalent: 'The ring beside Send opens to the tokens in use and the size of the window.',
  impact: 'Nothing says how full the context is.',
  view: 'chat',
  async observe(screen) {
    await screen.see(UI.meterButton);
    await screen.click(UI.meterButton);
    await screen.see(UI.meterPanel, { text: /[1-9][\d.]*[KM]? \/ [1-9]/ });
    await screen.click(UI.meterButton);
  },
});
