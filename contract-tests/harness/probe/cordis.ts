import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { settings } from './channel.ts';

// The parts of Cordis and its loader that the probe uses.

export interface Fiber {
  name: string;
  uid: number | null;
  state: number;
  inject: Record<string, unknown>;
  ctx: Context;
  entry?: Entry;
  await(): Promise<unknown>;
  effect(execute: unknown, label?: string): Record<symbol, unknown>;
  getEffects(): unknown[];
}

export interface Entry {
  options: { id: string; name: string };
  disabled: boolean;
  fiber?: Fiber;
  parent: { tree: { import(name: string): Promise<unknown> } };
  update(options: { disabled: boolean | null }): Promise<void>;
}

export interface Loader {
  entries(): Iterable<Entry>;
  await(): Promise<void>;
}

export interface Context {
  root: Context;
  loader: Loader;
  registry: { values(): Iterable<{ fibers: Iterable<Fiber> }> };
  logger: { exporter(exporter: object): unknown };
  get(service: string): unknown;
  on(event: string, listener: (...args: never[]) => void, options: { global: true }): unknown;
}

export interface Cordis {
  Context: { effect: symbol };
  EventsService: {
    prototype: { register: (label: string, hooks: unknown, listener: Function, options: unknown) => unknown };
  };
  Fiber: { prototype: Fiber };
  Logger: { format(exporter: object, message: unknown): string };
  RegistryService: { prototype: { ctx: Context; plugin: (...args: unknown[]) => unknown } };
}

export const CORDIS_ITSELF = /[\\/]@deepseek-ai[\\/]cordis[\\/]/;

const hostRequire = createRequire(join(settings.packageDir, 'package.json'));

/** Imports the running host's own copy of a package. */
export async function importFromHost<Module>(specifier: string): Promise<Module> {
  const url = specifier.startsWith('node:') ? specifier : pathToFileURL(hostRequire.resolve(specifier)).href;
  return (await import(url)) as Module;
}

/** After 0.2.2-rc.2 Cordis keeps the root under a symbol, and `ctx.root` is gone. */
export function rootOf(ctx: Context): Context {
  return (Reflect.get(ctx, Symbol.for('cordis.root')) as Context | undefined) ?? ctx.root;
}

export function allFibers(root: Context): Fiber[] {
  return [...root.registry.values()].flatMap((runtime) => [...runtime.fibers]);
}
