// What the fragments in the manual take to be around them. None is `any`, which would let a wrong use of it compile.
import type * as Client from 'dsh-plugin-kit/client';
import type * as Contracts from 'dsh-plugin-kit/contracts';
import type * as Host from 'dsh-plugin-kit/host';
import type { ComponentType } from 'react';

declare global {
  const ctx: Host.PluginContext<'tools' | 'webServer'> & Client.ClientContext;
  const sessionId: string;
  const dshHome: string;
  const text: string;
  const message: Contracts.UserMessage & Client.ChatMessage;

  // Host halves
  const diagnostics: Host.Diagnostics;
  const notes: string[];
  // The declaration that the page on routes starts with.
  const notesApi: typeof import('./docs/routes.md/src/api.ts').notesApi;
  const handlers: Host.OperationHandlers<typeof notesApi>;
  function greetTool(greeting: string): Host.HostTool;
  function warmCache(signal: AbortSignal): Promise<void>;
  function refresh(signal: AbortSignal): Promise<void>;
  function closeCache(): void;

  // Client halves
  type ChatMessage = Client.ChatMessage;
  type ClientContext = Client.ClientContext;
  const Badge: ComponentType<{ id: string }>;
  const PinIcon: ComponentType<{ size: number }>;
  const PinsPage: ComponentType<{ close: () => void }>;
  const api: { call(name: 'pins', input: { sessionId: string }, options: { signal: AbortSignal }): Promise<string[]> };
  function save(text: string): Promise<void>;

  // Readers of logs
  const session: { header: { version: number }; events: Contracts.SessionEvent[] };
  const call: { name: string; arguments: string };
  const content: Contracts.ContentBlock[];
  const meta: unknown;
  const isError: boolean;
  function draw(diffs: Contracts.FileDiff[]): void;
}
