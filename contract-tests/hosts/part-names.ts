export const hostScope = '@deepseek-ai/';
export const cliPackage = '@deepseek-ai/dsh';

/** The packages that are released together, under the host's version. */
export function isDshPart(name: string): boolean {
  return name === cliPackage || name.startsWith(`${cliPackage}-`);
}

/** Upstream's copy of Cordis, its plugins and its two libraries. Their patch releases have broken older hosts. */
export function isCordisPart(name: string): boolean {
  return /^@deepseek-ai\/(cordis(-.+)?|cosmokit|schemastery)$/.test(name);
}

/** The fields of package.json that say which other packages one needs. */
export interface PartManifest {
  name: string;
  version: string;
  bin?: string | Record<string, string>;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}
