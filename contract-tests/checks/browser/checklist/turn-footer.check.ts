import { defineChecklistItem } from '../checklist-item.ts';
import { PROMPTS } from '../checklist-script.ts';
import { UI } from '../host-ui.ts';

export default defineChecklistItem({
  id: 'checklist/turn-footer',
  number: 7,
  title: 'Each turn has a footer with real values',
  equivalent: 'In Chat, the line under each turn gives its duration and speed.',
  impact: "A turn's time and usage are missing.",
  view: 'chat',
  async observe(screen) {
    await screen.see(UI.turnFooter, { text: /\d ?(m?s|tok|秒)/, count: PROMPTS.length, onHover: true });
  },
});
