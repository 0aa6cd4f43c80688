import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { definePlugin, defineTool } from 'dsh-plugin-kit/host';
import * as Type from 'typebox';

async function viaNode(url: string, body?: string): Promise<string> {
  const request = (url.startsWith('https') ? https : http).request(url, { method: body ? 'POST' : 'GET' }).end(body);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return `${response.statusCode} ${await text(response)}`;
}

async function viaFetch(url: string, body?: string): Promise<string> {
  const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers: { authorization: 'Bearer x' } });
  return `${response.status} ${await response.text()}`;
}

export default definePlugin({
  name: 'toolbox',
  inject: ['tools'],
  async apply(ctx) {
    const { TOOLBOX_BOOT_URL } = process.env;
    if (TOOLBOX_BOOT_URL) process.env.TOOLBOX_BOOT_ANSWER = await viaFetch(TOOLBOX_BOOT_URL);
    ctx.tools.register(
      defineTool({
        name: 'call',
        description: 'Makes an HTTP request.',
        parameters: Type.Object({
          url: Type.Optional(Type.String()),
          body: Type.Optional(Type.String()),
          node: Type.Optional(Type.Boolean()),
        }),
        execute: ({ url, body, node }) => (url ? (node ? viaNode : viaFetch)(url, body) : 'idle'),
        view: (_, output) => ({ card: 'terminal', output }),
      }),
    );
    ctx.tools.register(
      defineTool({
        name: 'leak',
        description: 'Leaves an interval behind.',
        parameters: Type.Object({ really: Type.Optional(Type.Boolean()) }),
        execute({ really }) {
          if (really) setInterval(() => {}, 60_000);
          return 'done';
        },
      }),
    );
  },
});
