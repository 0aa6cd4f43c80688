import { errorMessage } from '../../../sdk/contracts/error-message.ts';
import { HostRefusal } from '../host-failure.ts';
import { connectDottedRpc } from './dotted-rpc-driver.ts';
import type { DriverListener, HostConnection, HostDriver } from './host-driver.ts';
import { logIn } from './log-in.ts';
import { connectSlashRpc } from './slash-rpc-driver.ts';

const DRIVERS = [connectDottedRpc, connectSlashRpc];

/** Logs in if the printed URL has a token, and takes the first driver whose event stream the host opens. */
export async function connectDriver(
  printedUrl: URL,
  evaluate: HostConnection['evaluate'],
  listener: DriverListener,
): Promise<HostDriver> {
  const connection = { origin: printedUrl.origin, loginHeaders: await logIn(printedUrl), evaluate };
  const refusals: string[] = [];
  for (const connect of DRIVERS) {
    try {
      return await connect(connection, listener);
    } catch (thrown) {
      if (!(thrown instanceof HostRefusal)) throw thrown;
      refusals.push(errorMessage(thrown));
    }
  }
  throw new HostRefusal(`None of the kit's drivers can talk to this host. ${refusals.join(' ')}`);
}
