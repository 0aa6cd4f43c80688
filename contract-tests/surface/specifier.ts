/** `@scope/name/deep` is the package `@scope/name` and the subpath `./deep`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const parts = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return { name: parts.slice(0, length).join('/'), subpath: ['.', ...parts.slice(length)].join('/') };
}

/** The page's loader takes `<package>/client` and `<package>` for the same module. */
export function clientModuleId(specifier: string): string {
  return specifier === 'react-dom/client' ? specifier : specifier.replace(/\/client$/, '');
}
