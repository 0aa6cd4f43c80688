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

/** Fetches the page, and reads the boot manifest that the host writes into it. */
export async function readPage(host: TestHost): Promise<ServedPage> {
  const html = await (await host.fetch('/')).text();
  // The host escapes every "<" in the JSON.
  const manifest = /__DSH_BOOT__\W*?= (\{[^<]*\});?<\/script>/.exec(html)?.[1];
  return {
    modules: manifest === undefined ? undefined : (JSON.parse(manifest) as { entries: PageModule[] }).entries,
    assets: Array.from(html.matchAll(/(?:src|href)="(\/[^"?]+\.(?:js|css))/g), (match) => match[1] ?? ''),
  };
}
