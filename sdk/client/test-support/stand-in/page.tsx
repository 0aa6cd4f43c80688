// A stand-in for the page of DSH 0.1.7 and later, with a main chat and a side panel. It is not a host: it has only the
// services that packages/client/ui-chat/src/client/apply.ts@eb0a43c shows in place of 0.1.0-rc.8's.
import * as React from 'react';
import { createRoot } from 'react-dom/client';
import * as jsxRuntime from 'react/jsx-runtime';
import { createChat, registerRenderers } from './chat.tsx';
import { primitives } from './primitives.tsx';
import { declare, observable, Outlet, slots } from './slots.tsx';

const modules: Record<string, unknown> = {
  react: React,
  'react/jsx-runtime': jsxRuntime,
  '@deepseek-ai/dsh-client-ui-primitives': primitives,
};
const definitions: any[] = [];
const services: Record<string, unknown> = {
  uiConversation: { events: { register: (definition: unknown) => (definitions.push(definition), () => {}) } },
  uiWorkspace: { openSession: (id: string) => (document.title = id) },
  sessions: { list: observable({ byId: { main: {}, side: {} } }) },
};
const ctx = {
  get: (name: string) => services[name],
  inject: (_services: string[], start: (ctx: object) => void) => start(ctx),
  effect: (start: () => () => void) => start(),
  locale: observable({ active: 'en' }),
  slots: { ...slots, inject: (name: string, start: () => void) => (slots.spec(name) ? start() : () => {}) },
};

const list = { kind: 'list' };
declare({ 'conversation.chat.node': { kind: 'keyed' }, 'settings.section': list, 'settings.section.icon': list });
registerRenderers();

const chats: Record<string, ReturnType<typeof createChat>> = {};

Object.assign(window, {
  __ModuleLoader__: {
    load({ factory }: any) {
      const exports = factory((name: string) => modules[name]);
      (exports.default ?? exports).apply(ctx);
    },
  },
  standIn: {
    mount(tools: object[]) {
      chats.main = createChat('main', tools);
      chats.side = createChat('side');
      createRoot(document.body.appendChild(document.createElement('div'))).render(
        <>
          {chats.main.element}
          {chats.side.element}
          <nav>
            <Outlet name="settings.section.icon" owner={{ size: 16, active: true }} cell="showcase" />
          </nav>
          <Outlet name="settings.section" owner={{ close() {} }} cell="showcase" />
        </>,
      );
    },
    append(sessionId: string, event: object) {
      for (const definition of definitions) {
        const { id } = definition.match(event);
        const state = definition.start({}, { event });
        chats[sessionId]?.addHiddenNode(definition.buildViewNode({ key: `${definition.kind}:${id}`, id, state }));
      }
    },
  },
});
