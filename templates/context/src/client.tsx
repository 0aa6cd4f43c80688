import {
  ActionButton,
  addMessageAction,
  Button,
  type ChatMessage,
  type ChatReplacement,
  createClient,
  defineClient,
  defineStrings,
  Modal,
  overlayMessages,
  useSessionRunning,
  useStrings,
  watchReplacements,
} from 'dsh-plugin-kit/client';
import { parseMarkId } from 'dsh-plugin-kit/contracts';
import { type ReactNode, useState } from 'react';
import type { api } from './api.ts';
import { LABEL } from './label.ts';

const client = createClient<typeof api>({ path: '/api/plugins/__ID__', version: 1 });

const strings = defineStrings({
  en: {
    forget: 'Forget this round',
    warning: 'The model will no longer see this prompt and its answer. This cannot be undone.',
    confirm: 'Forget',
    cancel: 'Cancel',
    busy: 'Wait for the turn to end',
    note: 'Forgotten: the model no longer sees this.',
  },
  zh: {
    forget: '忘记这一轮',
    warning: '模型将不再看到这条提示及其回答。此操作无法撤销。',
    confirm: '忘记',
    cancel: '取消',
    busy: '请等待本轮结束',
    note: '已忘记：模型不再看到这条消息。',
  },
});

function forgottenIds(replacements: readonly ChatReplacement[]): Set<string> {
  const ours = replacements.filter(({ messageId }) => parseMarkId(messageId)?.label === LABEL);
  return new Set(ours.flatMap(({ replaced }) => replaced.map(({ messageId }) => messageId)));
}

function Question({ message, onClose }: { message: ChatMessage; onClose: () => void }): ReactNode {
  const words = useStrings(strings);
  const [problem, setProblem] = useState<string>();

  function forget(): void {
    const { sessionId, messageId } = message;
    client.call('forget', { sessionId, messageId }).then(onClose, (error: Error) => setProblem(error.message));
  }

  const footer = (
    <Button variant="primary" onClick={forget}>
      {words.confirm}
    </Button>
  );
  return (
    <Modal
      open
      title={words.forget}
      description={words.warning}
      closeLabel={words.cancel}
      onClose={onClose}
      footer={footer}
    >
      {problem && <div role="alert">{problem}</div>}
    </Modal>
  );
}

function Forget({ message }: { message: ChatMessage }): ReactNode {
  const words = useStrings(strings);
  const unavailable = useSessionRunning() ? words.busy : undefined;
  const [isAsking, setIsAsking] = useState(false);
  return (
    <>
      <ActionButton label={words.forget} icon="Trash" unavailable={unavailable} onClick={() => setIsAsking(true)} />
      {isAsking && <Question message={message} onClose={() => setIsAsking(false)} />}
    </>
  );
}

function Note({ role }: ChatMessage): ReactNode {
  const textAlign = role === 'user' ? 'end' : 'start';
  const style = { textAlign, fontSize: 12, color: 'var(--dsw-alias-label-tertiary)' } as const;
  return <div style={style}>{useStrings(strings).note}</div>;
}

export const { name, inject, apply } = defineClient({
  name: '__NAME__',
  apply(ctx) {
    // DSH goes on showing what was replaced, so the plugin has to say what the model no longer sees.
    const useForgotten = watchReplacements(ctx, forgottenIds);
    addMessageAction(ctx, { id: '__ID__.forget', on: 'user' }, ({ message }) =>
      useForgotten().has(message.messageId) ? null : <Forget message={message} />,
    );
    overlayMessages(ctx, ({ message }) => {
      const forgotten = useForgotten();
      return message && forgotten.has(message.messageId) ? { after: <Note {...message} /> } : undefined;
    });
  },
});
