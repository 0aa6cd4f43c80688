// A stand-in for the slot ledger and renderer of DSH 0.1.7 and later. It keeps the rules that the SDK depends on, from
// packages/client/ui-slots/src/index.ts and packages/client/ui-renderer/src/client/scoped-slots.tsx@eb0a43c.
import { createContext, type ReactNode, useContext, useSyncExternalStore } from 'react';

export function observable<Value>(value: Value) {
  const listeners = new Set<() => void>();
  const getSnapshot = () => value;
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return {
    getSnapshot,
    subscribe,
    use: (select: (value: Value) => unknown): any => useSyncExternalStore(subscribe, () => select(value)),
    set(next: Value) {
      value = next;
      queueMicrotask(() => listeners.forEach((listener) => listener()));
    },
  };
}

const declared = new Map<string, string>();
const ledger = observable<any[]>([]);
let nextEntry = 0;

export function declare(slots: Record<string, { kind: string }>) {
  for (const [name, { kind }] of Object.entries(slots)) {
    if (declared.has(name)) throw new Error(`slot "${name}" is already declared`);
    declared.set(name, kind);
  }
}

const cellOf = (entry: any) => entry.options[declared.get(entry.name) === 'keyed' ? 'key' : 'id'];

export const slots = {
  spec: (name: string) => (declared.has(name) ? { kind: declared.get(name) } : undefined),
  entries: (name: string) => ledger.getSnapshot().filter((entry) => entry.name === name),
  subscribe: (_name: string, listener: () => void) => ledger.subscribe(listener),
  register({ name, key, id, order, label, priority = 0, ...seats }: any, component: unknown) {
    const entry = { name, component, options: { key, id, order, label, priority }, ...seats, serial: nextEntry++ };
    if (!declared.has(name)) throw new Error(`slot "${name}" is not declared`);
    if (slots.entries(name).some((other) => cellOf(other) === cellOf(entry) && other.options.priority === priority)) {
      throw new Error(`slot "${name}" already has an entry at priority ${priority}`);
    }
    declare(seats.children ?? {});
    ledger.set([...ledger.getSnapshot(), entry].sort((left, right) => left.options.priority - right.options.priority));
    return () => {
      for (const child of Object.keys(seats.children ?? {})) declared.delete(child);
      ledger.set(ledger.getSnapshot().filter((other) => other !== entry));
    };
  },
};

/** The standard props of the session that a subtree is drawn for. */
export const SessionProps = createContext<object>({});

function Entry({ entry, owner }: any) {
  const props: any = { ...useContext(SessionProps) };
  if (entry.locale)
    props.t = (key: string, values = {}) => [`${entry.locale}:${key}`, ...Object.values(values)].join(' ');
  for (const [name, source] of Object.entries<any>(entry.inject?.().hooks ?? {})) {
    props[`use${name.charAt(0).toUpperCase()}${name.slice(1)}`] = source.use;
  }
  if (entry.children) {
    props.renderSlot = (name: string, childOwner: object, cell?: string) => {
      if (entry.children[name] === undefined)
        throw new Error(`slot '${name}' is not declared by this entry's children`);
      return <Outlet name={name} owner={childOwner} cell={cell} />;
    };
  }
  return <entry.component {...props} {...owner} />;
}

export function Outlet({ name, owner, cell }: { name: string; owner: object; cell?: string | undefined }): ReactNode {
  ledger.use((entries) => entries);
  const entries = slots.entries(name);
  const shown = cell === undefined ? entries : entries.filter((entry) => cellOf(entry) === cell).slice(0, 1);
  return (
    <div data-slot={name} style={{ display: 'contents' }}>
      {shown.map((entry) => (
        <Entry key={entry.serial} entry={entry} owner={owner} />
      ))}
    </div>
  );
}
