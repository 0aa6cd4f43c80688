import { useMemo } from 'react';
import { chatHookOf } from '../host-seam.ts';
import { type ChatRow, messageOf, turnOf } from './chat-row.ts';
import { loggedNode, type RowProps } from './row-layers.ts';

/** What a plugin is told about the row that the host's props describe. */
export function useChatRow(props: RowProps): ChatRow {
  const { sessionId } = props;
  const node = loggedNode(props);
  const turn = chatHookOf(props)((chat) => turnOf(node, chat));
  return useMemo(() => {
    const message = messageOf(node, turn);
    return { sessionId, kind: node.kind, turn, seq: node.anchorSeq, message: message && { sessionId, ...message } };
  }, [sessionId, node, turn]);
}
