import type { IncomingMessage } from 'node:http';
import { isIPv4 } from 'node:net';
import { OperationError } from '../../contracts/operations/operation-error.ts';

/** The `connection` service across host generations. Which members exist decides how a request is judged. */
export interface Connection {
  /** From 0.1.7 at the latest; the only one left after 0.2.2-rc.2. Peers gain a principal in 0.2.x. */
  admit?(request: IncomingMessage): { peer: { principal?: { kind: string } } } | { rejection: number };
  /** 0.1.2 to 0.2.2-rc.2. */
  requestRejection?(request: IncomingMessage): number | undefined;
  /** Before 0.1.2 there is no login, and the host keeps its check private. */
  trustedHosts?: readonly string[];
  /** Private, on hosts with `connection.fetch.register`: paths that plugins hold inside the host's `/api` route. */
  fetchRoutes?: ReadonlyMap<string, unknown>;
}

/** Throws unless the host's own API would accept this request from its owner. */
export function assertAdmitted(connection: Connection, request: IncomingMessage): void {
  const status = hostRejection(connection, request);
  if (status === undefined) return;
  if (status === 401) throw new OperationError('unauthorized', 'Sign in to DSH first.', { status });
  if (status === 503) throw new OperationError('unavailable', 'DSH cannot check logins right now.', { status });
  throw new OperationError('forbidden', 'DSH does not trust this caller, its Host or its Origin.', { status });
}

/** A remote caller can write any Host header, and a local proxy makes any caller's socket look local. */
export function assertLoopback({ socket, headers }: IncomingMessage): void {
  const address = socket.remoteAddress?.replace(/^::ffff:/, '') ?? '';
  const hostname = parseUrl(`http://${headers.host ?? ''}`)?.hostname ?? '';
  const proxied = 'forwarded' in headers || 'x-forwarded-for' in headers;
  if (isLoopback(address) && isLoopback(hostname) && !proxied) return;
  throw new OperationError('forbidden', 'This route answers only on the machine that runs DSH.', { status: 403 });
}

function hostRejection(connection: Connection, request: IncomingMessage): number | undefined {
  if (connection.admit) {
    const admission = connection.admit(request);
    if ('rejection' in admission) return admission.rejection;
    const { principal } = admission.peer;
    return principal === undefined || principal.kind === 'owner' ? undefined : 403;
  }
  if (connection.requestRejection) return connection.requestRejection(request);
  return isSameSite(request, connection.trustedHosts ?? []) ? undefined : 403;
}

function isSameSite({ headers }: IncomingMessage, trustedHosts: readonly string[]): boolean {
  const target = parseUrl(`http://${headers.host ?? ''}`);
  if (target === undefined || headers['sec-fetch-site'] === 'cross-site') return false;
  // Desktop forwards requests without an Origin.
  if (headers.origin !== undefined && parseUrl(headers.origin)?.host !== target.host) return false;
  // An entry without a port stands for every port.
  const spellings = [target.hostname, `${target.hostname}:${target.port || 80}`];
  return isLoopback(target.hostname) || trustedHosts.some((entry) => spellings.includes(entry.toLowerCase()));
}

function isLoopback(name: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(name) || (isIPv4(name) && name.startsWith('127.'));
}

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}
