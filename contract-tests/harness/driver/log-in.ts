import { HostRefusal } from '../host-failure.ts';

/** Trades the token in the printed URL for the cookie that a browser would get. With no token, there is no login. */
export async function logIn(printedUrl: URL): Promise<Record<string, string>> {
  if (!printedUrl.searchParams.has('token')) return {};
  // Following the redirect would lose the cookie that comes with it.
  const response = await fetch(printedUrl, { redirect: 'manual' });
  await response.body?.cancel();
  const cookies = response.headers.getSetCookie().map((cookie) => cookie.replace(/;.*/, ''));
  if (cookies.length === 0) throw new HostRefusal(`The login URL answered ${response.status} and set no cookie.`);
  return { cookie: cookies.join('; ') };
}
