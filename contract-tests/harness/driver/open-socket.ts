import { HostRefusal } from '../host-failure.ts';

/** Node's WebSocket takes headers, which a browser's does not. */
const NodeWebSocket = WebSocket as unknown as new (url: URL, init: { headers: Record<string, string> }) => WebSocket;

/** Opens a socket whose frames are JSON. The listener is in place before the first one. */
export async function openSocket<Frame>(
  url: URL,
  headers: Record<string, string>,
  onFrame: (frame: Frame) => void,
): Promise<WebSocket> {
  const socket = new NodeWebSocket(new URL(url.href.replace(/^http/, 'ws')), { headers });
  socket.addEventListener('message', ({ data }) => onFrame(JSON.parse(String(data)) as Frame));
  await new Promise((resolve, reject) => {
    socket.addEventListener('open', resolve);
    socket.addEventListener('error', () => reject(new HostRefusal(`${url.pathname} did not open.`)));
  });
  return socket;
}
