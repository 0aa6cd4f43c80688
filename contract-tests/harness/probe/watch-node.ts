import { ChildProcess } from 'node:child_process';
import dgram from 'node:dgram';
import { subscribe } from 'node:diagnostics_channel';
import type { EventEmitter } from 'node:events';
import fs from 'node:fs';
import type { ClientRequest } from 'node:http';
import net from 'node:net';
import workerThreads from 'node:worker_threads';
import { calledThrough, pluginCaller, type Caller } from './caller.ts';
import { send } from './channel.ts';
import { expectTask, expectWork } from './drain.ts';
import { record } from './ledger.ts';
import type { ResourceKind } from './protocol.ts';
import { spy, watchIterable, watchPromise } from './spy.ts';

const NODE_ITSELF = /^node:/;
/** Sockets opened through `http` or `fetch` belong to Node's keep-alive pools, which close them. */
const RAW_SOCKETS = /^node:(net|_?tls|internal\/tls)/;

/** The ids of the children that this process has started and that have not ended. */
export const runningChildren = new Set<number>();

function recordUntil(
  emitter: EventEmitter,
  end: string,
  kind: ResourceKind,
  label: string,
  caller: Caller,
): () => boolean {
  let open = true;
  emitter.once(end, () => {
    open = false;
  });
  record({ kind, label, caller, isAlive: () => open });
  return () => open;
}

/** Records the listeners that plugins add to an emitter that outlives them. */
export function watchListeners(emitter: EventEmitter, name: string): void {
  emitter.on('newListener', function onListener(event: string | symbol, listener: () => void): void {
    const caller = pluginCaller(onListener);
    if (!calledThrough(caller, /^node:events$/)) return;
    const isAlive = (): boolean => emitter.listeners(event).includes(listener);
    record({ kind: 'listener', label: `${name}.on("${String(event)}")`, caller, isAlive });
  });
}

function watchChildren(): void {
  spy<ChildProcess>(ChildProcess.prototype, 'spawn', ({ self: child, caller }) => {
    const { pid } = child;
    if (pid === undefined) return;
    // The kit ends these with the host, since a detached child is outside the host's process group.
    runningChildren.add(pid);
    send({ type: 'child', pid, running: true });
    child.once('exit', () => {
      runningChildren.delete(pid);
      send({ type: 'child', pid, running: false });
    });
    if (!calledThrough(caller, NODE_ITSELF)) return;
    const isAlive = (): boolean => child.exitCode === null && child.signalCode === null;
    record({ kind: 'child process', label: child.spawnargs.join(' '), caller, isAlive });
    expectTask(caller.site, isAlive);
  });
  spy<EventEmitter>(workerThreads, 'Worker', ({ self, caller }) => {
    if (!calledThrough(caller, NODE_ITSELF)) return;
    expectTask(caller.site, recordUntil(self, 'exit', 'worker', 'worker thread', caller));
  });
}

function onHttpRequest(message: unknown): void {
  const caller = pluginCaller(onHttpRequest);
  if (!calledThrough(caller, NODE_ITSELF)) return;
  // Listening for 'response' would stop Node from discarding one that the plugin ignores.
  const { request } = message as { request: ClientRequest & { res?: { complete: boolean } | null } };
  const isOpen = (): boolean => !request.destroyed && request.res?.complete !== true;
  expectTask(caller.site, isOpen);
  // One that has no answer yet may only be meeting a slow network.
  record({ kind: 'socket', label: 'streaming HTTP response', caller, isAlive: () => isOpen() && Boolean(request.res) });
}

function watchNetwork(): void {
  subscribe('http.client.request.created', onHttpRequest);
  spy<WebSocket>(globalThis, 'WebSocket', ({ self, caller }) => {
    if (!calledThrough(caller, NODE_ITSELF)) return;
    record({ kind: 'socket', label: 'WebSocket', caller, isAlive: () => self.readyState === self.OPEN });
  });
  spy<net.Server>(net.Server.prototype, 'listen', ({ self, caller }) => {
    if (!calledThrough(caller, NODE_ITSELF)) return;
    record({ kind: 'server', label: 'listening server', caller, isAlive: () => self.listening });
  });
  spy<net.Socket>(net.Socket.prototype, 'connect', ({ self, caller }) => {
    if (!calledThrough(caller, RAW_SOCKETS)) return;
    record({ kind: 'socket', label: 'open connection', caller, isAlive: () => !self.destroyed && self.writable });
  });
  spy<EventEmitter>(dgram.Socket.prototype, 'bind', ({ self, caller }) => {
    if (calledThrough(caller, NODE_ITSELF)) recordUntil(self, 'close', 'socket', 'UDP socket', caller);
  });
  spy<unknown, Promise<Response>>(globalThis, 'fetch', ({ result, caller }) => {
    if (!calledThrough(caller, NODE_ITSELF)) return result;
    const { promise, isPending } = watchPromise(result);
    expectWork(caller.site, isPending);
    return promise;
  });
}

function watchFiles(): void {
  for (const [method, end] of Object.entries({ watch: 'close', watchFile: 'stop' })) {
    spy<unknown, EventEmitter>(fs, method, ({ result, caller }) => {
      if (calledThrough(caller, NODE_ITSELF)) recordUntil(result, end, 'watcher', `fs.${method}`, caller);
    });
  }
  spy<unknown, AsyncIterable<unknown>>(fs.promises, 'watch', ({ result, caller }) => {
    if (!calledThrough(caller, NODE_ITSELF)) return result;
    const { iterable, isAlive } = watchIterable(result);
    record({ kind: 'watcher', label: 'fs.promises.watch', caller, isAlive });
    return iterable;
  });
}

/** Records what plugins open through Node's own modules. */
export function watchNode(): void {
  watchListeners(process, 'process');
  watchChildren();
  watchNetwork();
  watchFiles();
}
