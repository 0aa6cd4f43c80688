import { HostRefusal } from '../host-failure.ts';
import { openSocket } from './open-socket.ts';

type ServerFrame = { streamId: string } & (
  | { type: 'item'; value: unknown }
  | { type: 'error'; error: { code: string; message: string } }
  | { type: 'end' }
);

interface Stream {
  endpoint: string;
  onItem(value: unknown): void;
  onEnd(refusal: HostRefusal): void;
}

/** The streams of a host from 0.1.2 on, which share one socket. */
export interface StreamMux {
  /** Resolves with the first item, once `onItem` has had it. With no `onItem`, the stream ends there. */
  open<Item>(endpoint: string, args: object, onItem?: (item: Item) => void): Promise<Item>;
  close(): void;
}

export async function openStreamMux(origin: string, headers: Record<string, string>): Promise<StreamMux> {
  const streams = new Map<string, Stream>();
  const socket = await openSocket<ServerFrame>(new URL('/api/remote.mux', origin), headers, (frame) => {
    const stream = streams.get(frame.streamId);
    if (frame.type === 'item') return stream?.onItem(frame.value);
    streams.delete(frame.streamId);
    const outcome = frame.type === 'error' ? `failed (${frame.error.code}): ${frame.error.message}` : 'ended.';
    stream?.onEnd(new HostRefusal(`${stream.endpoint} ${outcome}`));
  });
  const closed = Promise.withResolvers<void>();
  socket.addEventListener('close', () => closed.resolve());
  const send = (message: object): void => socket.send(JSON.stringify(message));

  return {
    open<Item>(endpoint: string, args: object, onItem?: (item: Item) => void): Promise<Item> {
      const streamId = crypto.randomUUID();
      const first = Promise.withResolvers<Item>();
      const cancel = (): void => {
        streams.delete(streamId);
        send({ type: 'cancel', streamId });
      };
      streams.set(streamId, {
        endpoint,
        onItem(value) {
          (onItem ?? cancel)(value as Item);
          first.resolve(value as Item);
        },
        onEnd: first.reject,
      });
      // Not a refusal: the harness then waits for the exit that closed the socket, and reports that.
      void closed.promise.then(() => first.reject(new Error('/api/remote.mux closed.')));
      send({ type: 'open', streamId, endpoint, payload: { args } });
      return first.promise;
    },
    close: () => socket.close(),
  };
}
