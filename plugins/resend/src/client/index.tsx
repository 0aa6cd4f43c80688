import {
  addMessageAction,
  addToSlot,
  addTurnFooter,
  defineClient,
  hideRows,
  overlayMessages,
} from 'dsh-plugin-kit/client';
import { PLUGIN } from '../changes.ts';
import { Actions } from './actions.tsx';
import { RetryFooter, UnsentPrompt } from './retry.tsx';
import { useIsHidden, useOverlay } from './rows.tsx';
import { watchChat } from './watch-chat.ts';

export default defineClient({
  name: PLUGIN,
  apply(ctx) {
    const chat = watchChat(ctx);
    hideRows(ctx, (row) => useIsHidden(chat, row));
    overlayMessages(ctx, (row) => useOverlay(chat, row));
    for (const on of ['user', 'assistant'] as const) {
      addMessageAction(ctx, { id: `${PLUGIN}.actions`, on }, ({ message }) => (
        <Actions chat={chat} message={message} />
      ));
    }
    addTurnFooter(ctx, (turn) => turn.outcome !== 'completed' && <RetryFooter chat={chat} {...turn} />);
    addToSlot(ctx, 'conversation.input.dock', { id: `${PLUGIN}.unsent` }, ({ sessionId }) => (
      <UnsentPrompt chat={chat} sessionId={sessionId} />
    ));
  },
});
