import {
  ActionButton,
  addMessageAction,
  type ChatMessage,
  createSharedState,
  defineClient,
  defineStrings,
  overlayMessages,
  useStrings,
} from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import { asQuote, previewOf } from './markdown.ts';

const strings = defineStrings({
  en: { quote: 'Copy as quote', fold: 'Fold', unfold: 'Unfold' },
  zh: { quote: '复制为引用', fold: '折叠', unfold: '展开' },
});

const folded = createSharedState<Record<string, boolean>>({});

// A fork has the message ids of its parent, so the session is part of the key.
const keyOf = ({ sessionId, messageId }: ChatMessage): string => `${sessionId}/${messageId}`;

function useIsFolded(message: ChatMessage | undefined): boolean {
  return folded.use((all) => message !== undefined && all[keyOf(message)] === true);
}

function Quote({ message }: { message: ChatMessage }): ReactNode {
  const copy = (): Promise<void> => navigator.clipboard.writeText(asQuote(message.text));
  return <ActionButton label={useStrings(strings).quote} icon="Link" onClick={copy} />;
}

function Fold({ message }: { message: ChatMessage }): ReactNode {
  const words = useStrings(strings);
  const isFolded = useIsFolded(message);
  return (
    <ActionButton
      label={isFolded ? words.unfold : words.fold}
      icon={isFolded ? 'ChevronDown' : 'ChevronUp'}
      onClick={() => folded.set({ ...folded.get(), [keyOf(message)]: !isFolded })}
    />
  );
}

export const { name, inject, apply } = defineClient({
  name: '__NAME__',
  apply(ctx) {
    addMessageAction(ctx, { id: '__ID__.quote', on: 'user' }, Quote);
    addMessageAction(ctx, { id: '__ID__.quote', on: 'assistant' }, Quote);
    addMessageAction(ctx, { id: '__ID__.fold', on: 'assistant' }, Fold);
    overlayMessages(ctx, ({ message }) => {
      const isFolded = useIsFolded(message);
      return message && isFolded ? { text: previewOf(message.text) } : undefined;
    });
  },
});
