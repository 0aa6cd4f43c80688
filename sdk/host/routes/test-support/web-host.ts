import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import * as Type from 'typebox';
import { defineOperations } from '../../../contracts/operations/index.ts';
import { cordisRoot, importHostPart } from '../../test-support/host-parts.ts';
import { serveOperations } from '../serve-operations.ts';

export const echoApi = defineOperations({
  path: '/api/plugins/echo',
  version: 2,
  operations: {
    echo: { input: Type.Object({ text: Type.String() }), output: Type.String() },
    peek: { method: 'GET', input: Type.Object({ n: Type.Integer() }), output: Type.Integer() },
    status: { readOnly: true, output: Type.String() },
    touch: {},
  },
});

export const echoHandlers = { echo: ({ text }) => text, peek: ({ n }) => n, status: () => 'up', touch() {} };

/** The real host's Cordis and web server on a loopback port, with its own `connection` service or a stand-in. */
export async function webHost({ connection, trustedHosts = [] } = {}) {
  const root = await cordisRoot();
  await root.plugin((await importHostPart('dsh-host-webserver')).default, { host: '127.0.0.1', port: 0 });
  if (connection) root.provide('connection', connection);
  else await root.plugin({ ...(await importHostPart('dsh-client-connection')) }, { trustedHosts });
  const { port } = root.webServer;

  /** Unlike `fetch`, this can set Host and leave a body unfinished. */
  function open(path, { method = 'POST', headers = {} } = {}) {
    const given = Object.entries({ 'content-type': 'application/json', ...headers });
    const sent = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    const outgoing = request({ host: '127.0.0.1', port, path, method, headers: sent });
    const answer = once(outgoing, 'response').then(async ([response]) => {
      const body = await text(response);
      const json = response.headers['content-type']?.includes('json') && body !== '';
      return { status: response.statusCode, headers: response.headers, body: json ? JSON.parse(body) : body };
    });
    return { outgoing, answer };
  }

  return {
    root,
    port,
    open,
    send(path, { body, ...options } = {}) {
      const { outgoing, answer } = open(path, options);
      outgoing.end(body);
      return answer;
    },
    async serve(api = echoApi, handlers = {}, options = {}) {
      const apply = (ctx) => serveOperations(ctx, api, { ...echoHandlers, ...handlers }, options);
      const fiber = await root.plugin({ apply });
      await setImmediate();
      return fiber;
    },
  };
}
