// DSH's end of the control channel.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { causeOf } from '../state/cause.ts';
import { type Control, type HostRecord, NONCE_VARIABLE } from '../state/control.ts';
import { statePaths } from '../state/paths.ts';
import { writeStored } from '../state/stored.ts';
import { log } from '../worker/log.ts';

/** Returns what closes it. */
export function serveControl(stateDir: string, control: Control): () => void {
  const token = randomUUID();
  const recordFile = join(statePaths(stateDir).hosts, `${process.pid}.json`);
  const report = (error: unknown): void => log(stateDir, `Cannot open the control port: ${causeOf(error).message}`);

  async function answer(request: IncomingMessage): Promise<object> {
    const name = request.url?.slice(1) ?? '';
    try {
      if (request.headers.authorization !== token || !Object.hasOwn(control, name)) throw new Error('Refused.');
      const operation = control[name as keyof Control] as (...args: unknown[]) => unknown;
      return { value: await operation(...((await json(request)) as unknown[])) };
    } catch (error) {
      return { cause: causeOf(error) };
    }
  }

  const server = createServer((request, response) => {
    void answer(request).then((body) => response.end(JSON.stringify(body)));
  });
  server.on('error', report).unref();
  server.listen(0, '127.0.0.1', () => {
    const { port } = server.address() as AddressInfo;
    const record: HostRecord = { pid: process.pid, port, token, nonce: process.env[NONCE_VARIABLE] };
    try {
      writeStored(recordFile, record);
    } catch (error) {
      report(error);
    }
  });

  return () => {
    server.close();
    rmSync(recordFile, { force: true });
  };
}
