import { createContext, type ReactNode, useContext, useMemo } from 'react';
import type { ClientContext } from './client-context.ts';
import { ErrorBoundary } from './error-boundary.ts';
import type { HostSessionProps } from './host-shapes.ts';

type Scope = { ctx: ClientContext } & Partial<HostSessionProps>;

const ScopeContext = /* @__PURE__ */ createContext<Scope | undefined>(undefined);

interface Props {
  ctx: ClientContext;
  label: string;
  /** The props that the host gave the slot. */
  host: Partial<HostSessionProps>;
  fallback?: ReactNode;
  children: ReactNode;
}

/** Surrounds whatever a plugin renders: contains its faults, and lets the SDK's hooks reach the host. */
export function PluginScope({ ctx, label, host, fallback, children }: Props): ReactNode {
  const { sessionId, useChat, useSession } = host;
  const scope = useMemo(() => ({ ctx, sessionId, useChat, useSession }), [ctx, sessionId, useChat, useSession]);
  return (
    <ErrorBoundary label={label} fallback={fallback}>
      <ScopeContext.Provider value={scope}>{children}</ScopeContext.Provider>
    </ErrorBoundary>
  );
}

function useScope(): Scope {
  const scope = useContext(ScopeContext);
  if (scope) return scope;
  throw new Error('This hook needs a component registered through dsh-plugin-kit/client. Register it with addToSlot.');
}

/**
 * The plugin's context, in a component that one of the helpers registered.
 *
 * @example
 * const ctx = useClientContext();
 * return <Button onClick={() => void openSession(ctx, branchId)}>Open</Button>;
 */
export function useClientContext(): ClientContext {
  return useScope().ctx;
}

export function useSessionHooks(): HostSessionProps {
  const { sessionId, useChat, useSession } = useScope();
  if (useSession && sessionId !== undefined) return { sessionId, useChat, useSession };
  throw new Error('This hook needs a conversation. Use it in a message action, an overlay or a session slot.');
}

/**
 * Whether the conversation that this component belongs to is in the middle of a turn.
 *
 * @example
 * const unavailable = useSessionRunning() ? 'Wait for the reply to finish' : undefined;
 */
export function useSessionRunning(): boolean {
  return useSessionHooks().useSession((session) => session.running);
}
