import type { IncomingMessage, Server, ServerResponse } from 'node:http';

type Emit = (event: string, ...args: unknown[]) => boolean;

/**
 * Counts the requests that can change something, and holds new ones while it is closed. A held request goes on when
 * the gate opens. If DSH stops first, its connection drops, so the browser knows that nothing was accepted.
 */
export class RequestGate {
  inFlight = 0;
  #held: (() => void)[] | undefined;
  readonly #server: Server;

  constructor(server: Server, openPath: string) {
    this.#server = server;
    const emit = server.emit.bind(server) as Emit;
    const admit = (event: string, args: unknown[]): void => {
      const [, response] = args as [IncomingMessage, ServerResponse];
      if (response.destroyed) return;
      if (event === 'request') {
        this.inFlight++;
        response.once('close', () => this.inFlight--);
      }
      emit(event, ...args);
    };

    server.emit = ((event, ...args) => {
      const { method, url } = (args[0] ?? {}) as Partial<IncomingMessage>;
      const isWrite = event === 'request' && method !== 'GET' && method !== 'HEAD' && !url?.startsWith(`${openPath}/`);
      // Newer hosts take calls over their WebSocket.
      if (!isWrite && event !== 'upgrade') return emit(event, ...args);
      // Node stops listening for an upgraded socket's errors, and an unheard one ends the process.
      if (event === 'upgrade') (args[1] as ServerResponse).on('error', () => undefined);
      if (this.#held) this.#held.push(() => admit(event, args));
      else admit(event, args);
      return true;
    }) satisfies Emit as Server['emit'];
  }

  close(): void {
    this.#held ??= [];
  }

  open(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const resume of held) resume();
  }

  remove(): void {
    this.open();
    Reflect.deleteProperty(this.#server, 'emit');
  }
}
