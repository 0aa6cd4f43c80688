import { type Package, resolve } from 'resolve.exports';

/** Where a package's `exports` sends a subpath, or its `imports` a `#name`. Undefined when it does not. */
export function mappedTarget(manifest: Record<string, unknown>, key: string, byRequire = false): string | undefined {
  try {
    const [target] = resolve(manifest as Package, key, { require: byRequire, conditions: ['module-sync'] }) ?? [];
    return typeof target === 'string' ? target : undefined;
  } catch {
    // The library throws for a key that the map lacks, and for a map of the wrong shape.
    return undefined;
  }
}
