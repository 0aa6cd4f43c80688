import { createClient } from 'dsh-plugin-kit/client';
import { useEffect, useRef, useState } from 'react';
import type { api, State } from '../api.ts';

const client = createClient<typeof api>({ path: '/plugins/ui-adaptive-update/api', version: 1 });
const POLL_MS = { updating: 700, idle: 3000 };

export interface Updater {
  /** The last state that DSH reported. */
  state: State | undefined;
  /** Why the last poll failed. Expected while DSH restarts. */
  unreachable: string | undefined;
  /** Why the last action was refused. */
  refusal: string | undefined;
  busy: boolean;
  start: () => void;
  cancel: () => void;
  setAutomatic: (enabled: boolean) => void;
}

export function isRunning(state: State | undefined): boolean {
  return state?.update !== undefined && state.update.step !== 'done';
}

export function useUpdater(): Updater {
  const [state, setState] = useState<State>();
  const [unreachable, setUnreachable] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const [busy, setBusy] = useState(false);
  const interval = useRef(POLL_MS.idle);
  interval.current = isRunning(state) ? POLL_MS.updating : POLL_MS.idle;

  // No poll runs during an action, so a late answer cannot undo what the action showed.
  useEffect(() => {
    if (busy) return undefined;
    const unmounted = new AbortController();
    const { signal } = unmounted;
    let timer: ReturnType<typeof setTimeout>;
    async function poll(): Promise<void> {
      try {
        setState(await client.call('state', undefined, { signal }));
        setUnreachable(undefined);
      } catch (error) {
        if (!signal.aborted) setUnreachable((error as Error).message);
      }
      if (!signal.aborted) timer = setTimeout(() => void poll(), interval.current);
    }
    void poll();
    return () => {
      unmounted.abort();
      clearTimeout(timer);
    };
  }, [busy]);

  function act(request: Promise<State>): void {
    setBusy(true);
    setRefusal(undefined);
    void request.then(setState, (error: Error) => setRefusal(error.message)).finally(() => setBusy(false));
  }

  return {
    state,
    unreachable,
    refusal,
    busy,
    start: () => act(client.call('start')),
    cancel: () => act(client.call('cancel')),
    setAutomatic: (enabled) => act(client.call('automatic', { enabled })),
  };
}
