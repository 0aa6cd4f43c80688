// Each function is sent to the host as source text, so it can use nothing around it.

interface DevContext {
  webServer: { tapIndex(transform: (html: string) => string): unknown };
  clientModules: { rebuilt(packageName: string): unknown };
}

/**
 * Makes the next import of any file under `folder` read it afresh. Node never forgets an ES module, so each reload's
 * modules get a URL of their own.
 */
export function forgetModules(_ctx: unknown, folder: string): void {
  const { createRequire, registerHooks } = process.getBuiltinModule('node:module');
  const prefix = process.getBuiltinModule('node:url').pathToFileURL(folder).href;
  const state = globalThis as Record<symbol, { deregister(): void } | undefined>;
  const key = Symbol.for('dsh-kit.dev.hooks');
  const query = `?reload=${performance.now()}`;
  state[key]?.deregister();
  state[key] = registerHooks({
    resolve(specifier, context, next) {
      const found = next(specifier, context);
      const isImport = [...context.conditions].includes('import');
      return isImport && found.url.startsWith(prefix) ? { ...found, url: found.url.replace(/\?.*$|$/, query) } : found;
    },
  });
  const { cache } = createRequire(folder);
  for (const path of Object.keys(cache)) if (path.startsWith(folder)) Reflect.deleteProperty(cache, path);
}

/** Open pages then swap the client half in. The host would notice by itself, but only polls twice a second. */
export function announceClient({ clientModules }: DevContext, packageName: string): void {
  clientModules.rebuilt(packageName);
}

export function addToPage({ webServer }: DevContext, script: string): void {
  webServer.tapIndex((html) => html.replace('</head>', () => `<script>${script}</script></head>`));
}
