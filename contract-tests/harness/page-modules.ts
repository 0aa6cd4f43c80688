import type { TestHost } from './test-host.ts';

/** A client half that the web page will load. */
export interface PageModule {
  id: string;
  url: string;
}

export interface ServedPage {
  /** Undefined if the page has no list of modules at all. */
  modules: PageModule[] | undefined;
  /** The scripts and styles that the page's own tags load. */
  assets: string[];
}

/** Newer hosts write addresses relative to the document, such as `plugins/??name/client.js`. */
function fromRoot(reference: string): string {
  return reference.replace(/^(\.?\/)?/, '/');
}

/** Fetches the page, and reads the boot manifest that the host writes into it. Every address starts with a slash. */
export async function readPage(host: Pick<TestHost, 'fetch'>): Promise<ServedPage> {
  const html = await (await host.fetch('/')).text();
  // The host escapes every "<" in the JSON.
  const manifest = /__DSH_BOOT__\W*?= (\{[^<]*\});?<\/script>/.exec(html)?.[1];
  const entries = manifest === undefined ? undefined : (JSON.parse(manifest) as { entries: PageModule[] }).entries;
  const references = html.matchAll(/(?:src|href)="([^":?]+\.(?:js|css))\b/g);
  return {
    modules: entries?.map((entry) => ({ ...entry, url: fromRoot(entry.url) })),
    assets: Array.from(references, (match) => fromRoot(match[1] ?? '')),
  };
}
