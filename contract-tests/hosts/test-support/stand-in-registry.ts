import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { create, WriteEntry } from 'tar';
import type { PartManifest } from '../part-names.ts';

export interface StandInRegistry extends AsyncDisposable {
  url: string;
  requests: { path: string; authorization?: string }[];
  /** Tarball requests get no answer until `resume`. `reached` settles at the first one. */
  stallDownloads(): { reached: Promise<void>; resume: () => void };
  dropConnections(): void;
}

function tarballOf(manifest: PartManifest): Promise<Buffer> {
  const files = { 'package.json': JSON.stringify(manifest), 'lib/bin.js': 'process.exit(1);\n' };
  const entries = Object.entries(files).map(
    ([path, text]) => new WriteEntry({ path: `package/${path}` }, Buffer.from(text)),
  );
  return buffer(create({ gzip: true }, entries));
}

/** An npm registry on a loopback port that serves exactly these packages. */
export async function startStandInRegistry(manifests: PartManifest[]): Promise<StandInRegistry> {
  const packages = await Promise.all(
    manifests.map(async (manifest) => ({
      manifest,
      path: `/${manifest.name}/-/${manifest.name.split('/')[1]}-${manifest.version}.tgz`,
      tarball: await tarballOf(manifest),
    })),
  );
  const requests: StandInRegistry['requests'] = [];
  let beforeDownload = (): Promise<void> => Promise.resolve();

  function packument(name: string): string | undefined {
    const served = packages.filter(({ manifest }) => manifest.name === name);
    if (served.length === 0) return undefined;
    const versions = served.map(({ manifest, path, tarball }) => {
      const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
      return [manifest.version, { ...manifest, dist: { tarball: url + path, integrity } }];
    });
    // Published just now, as a release is on the day that authors most want to test it.
    const time = Object.fromEntries(served.map(({ manifest }) => [manifest.version, new Date()]));
    const latest = served.at(-1)?.manifest.version;
    return JSON.stringify({ name, 'dist-tags': { latest }, versions: Object.fromEntries(versions), time });
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = decodeURIComponent(request.url ?? '');
    requests.push({ path, authorization: request.headers.authorization });
    const tarball = packages.find((served) => served.path === path)?.tarball;
    if (tarball) await beforeDownload();
    const body = tarball ?? packument(path.slice(1));
    response.writeHead(body ? 200 : 404).end(body);
  }

  const server = createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    requests,
    stallDownloads() {
      const reached = Promise.withResolvers<void>();
      const resumed = Promise.withResolvers<void>();
      beforeDownload = () => {
        reached.resolve();
        return resumed.promise;
      };
      return { reached: reached.promise, resume: resumed.resolve };
    },
    dropConnections() {
      server.on('connection', (socket) => socket.destroy());
    },
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
