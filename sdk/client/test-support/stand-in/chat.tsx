// A stand-in for the chat of DSH 0.1.7 and later, from packages/client/ui-chat/src/client/chat@eb0a43c: the renderers'
// seats (register-node-renderers.ts), reasoning and tools in a group (ChatGroupSeat.tsx), one reply in two seats
// (ChatNodeSeat.tsx). The reply's child slot and the user's bubble follow @032cd27.
import { memo } from 'react';
import { observable, Outlet, SessionProps, slots } from './slots.tsx';

const textOf = (blocks: any[], kind = 'text') =>
  blocks.map((block) => ((block.kind ?? block.type) === kind ? block.text : '')).join('');

const Buttons = ({ text, extraActions }: any) => (
  <div role="toolbar">
    <button aria-label="Copy" value={text} />
    {extraActions}
  </div>
);
const Bubble = ({ text, actions }: any) => (
  <div>
    <p>{text}</p>
    {actions(text)}
  </div>
);
const User = memo(({ node }: any) => (
  <Bubble text={textOf(node.data.content)} actions={(text: string) => <Buttons text={text} />} />
));
const Reply = memo(({ node, groupPart, usePresentation, renderSlot, t }: any) => (
  <p data-mode={usePresentation((mode: string) => mode)} title={t('reply')}>
    {textOf(node.data.blocks, groupPart === 'reasoning' ? 'reasoning' : 'text')}
    {renderSlot('conversation.chat.message.images', {})}
  </p>
));
const Tail = memo(({ node: { data }, renderSlot }: any) => (
  <Buttons
    text={textOf(data.closing.blocks)}
    extraActions={renderSlot('conversation.chat.assistant-actions', { messageId: data.closing.finalNode.messageId })}
  />
));
const Tool = ({ node, renderSlot }: any) => renderSlot('tool.call.toolview', node.data, node.data.toolName);

export function registerRenderers() {
  const name = 'conversation.chat.node';
  const inject = () => ({ hooks: { presentation } });
  const presentation = observable('compact');
  const children = (slot: string, kind: string) => ({ [slot]: { kind, scope: 'session' } });
  const seats = { name, locale: 'chat', inject };
  slots.register({ name, key: 'user', locale: 'chat' }, User);
  slots.register(
    { ...seats, key: 'assistant-step', children: children('conversation.chat.message.images', 'single') },
    Reply,
  );
  slots.register(
    { ...seats, key: 'turn-tail', children: children('conversation.chat.assistant-actions', 'list') },
    Tail,
  );
  slots.register({ name, key: 'tool-call', children: children('tool.call.toolview', 'keyed') }, Tool);
}

/** One round. Its keys and message ids are the same in every session, as they are in a fork. */
function round(sessionId: string, tools: object[]) {
  const location = { kind: 'turn', turn: { turn: 1, end: { data: { reason: { kind: 'aborted' } } } } };
  const node = (kind: string, id: string, anchorSeq: number, data: object) => ({
    key: `${kind}:${id}`,
    kind,
    id,
    anchorSeq,
    location,
    data,
  });
  const blocks = [
    { kind: 'reasoning', text: 'Thinking' },
    { kind: 'text', text: `Answer in ${sessionId}` },
  ];
  const reply = { blocks, finalNode: { seq: 9, messageId: 'reply-1' } };
  return [
    node('user', 'prompt-1', 3, { seq: 3, content: [{ type: 'text', text: `Question in ${sessionId}` }] }),
    node('assistant-step', '1:1', 9, reply),
    node('turn-tail', '1', 9.1, { closing: reply }),
    ...tools.map((tool, index) => node('tool-call', String(index), 5, tool)),
  ];
}

function Seat({ node, groupPart }: any) {
  return (
    <div data-chat-flow-kind={node.kind} data-chat-group-part={groupPart} style={{ minHeight: 4 }}>
      <Outlet name="conversation.chat.node" owner={{ node, groupPart }} cell={node.kind} />
    </div>
  );
}

export function createChat(sessionId: string, tools: object[] = []) {
  const visible = round(sessionId, tools);
  let all = visible;
  const nodes = { values: () => all, get: (key: string) => all.find((node) => node.key === key) };
  const chat = observable({
    order: visible.map((node) => node.key),
    nodes,
    timeline: { turnOrder: [], turns: new Map() },
  });
  // The session's snapshot no longer holds the chat.
  const props = { sessionId, useChat: chat.use, useSession: observable({ running: false }).use };
  const [user, reply, tail, ...calls] = visible;
  return {
    addHiddenNode(node: any) {
      all = [...all, node];
      chat.set({ ...chat.getSnapshot() });
    },
    element: (
      <SessionProps.Provider value={props}>
        <section aria-label={sessionId}>
          <Seat node={user} />
          <div data-chat-group-key="steps">
            <h2>Worked</h2>
            <Seat node={reply} groupPart="reasoning" />
            {calls.map((call) => (
              <Seat key={call.key} node={call} />
            ))}
          </div>
          <Seat node={reply} groupPart="response" />
          <Seat node={tail} />
        </section>
      </SessionProps.Provider>
    ),
  };
}
