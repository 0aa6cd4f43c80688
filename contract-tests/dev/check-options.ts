import { once } from 'node:events';
import { createServer } from 'node:net';
import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { requirePatchFile } from '../harness/patch-file.ts';
import type { DevHostOptions } from './open-dev-host.ts';
import { requireKey } from './real-model.ts';

async function requireFreePort(port: number): Promise<void> {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause: unknown) => {
    const message = `Port ${port} cannot be used: ${errorMessage(cause)}`;
    throw new KitError('usage', message, 'Choose another, or leave --port out to get a free one.', { cause });
  });
  await once(server.close(), 'close');
}

/** Refuses what no save could put right. Later, these would look like faults of the plugin. */
export async function checkDevOptions(options: DevHostOptions): Promise<void> {
  requirePatchFile(options);
  if (options.realModel) requireKey();
  if (options.port) await requireFreePort(options.port);
}
