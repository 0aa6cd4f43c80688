// A request travels to the test as a POST on loopback, and its response comes back in the answer. Only the bodies
// travel as themselves: fetch would follow a redirect, unpack a gzip and refuse a "Connection" header.

/** Holds the address of the relay, for the code that runs in front of the host. */
export const RELAY_VARIABLE = 'DSH_KIT_HTTP_RELAY';

const HEAD_HEADER = 'x-dsh-kit-head';

export interface RequestHead {
  url: string;
  method: string;
  headers: [string, string][];
}

export interface ResponseHead {
  status: number;
  statusText: string;
  headers: [string, string][];
  hasBody: boolean;
}

export function writeHead(head: RequestHead | ResponseHead): Record<string, string> {
  return { [HEAD_HEADER]: Buffer.from(JSON.stringify(head)).toString('base64') };
}

/** An answer with no head stands for a network error. */
export function readHead<Head>({ headers }: Request | Response): Head | undefined {
  const encoded = headers.get(HEAD_HEADER);
  return encoded === null ? undefined : (JSON.parse(Buffer.from(encoded, 'base64').toString()) as Head);
}
