import { connectDottedRpc } from './dotted-rpc-driver.ts';
import type { DriverListener, HostDriver } from './host-driver.ts';

/** Picks the driver by what the running host printed. */
export function connectDriver(printedUrl: URL, listener: DriverListener): Promise<HostDriver> {
  return connectDottedRpc(printedUrl.origin, listener);
}
