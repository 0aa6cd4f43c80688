// A plugin that runs inside a booted host, and tells the process that started it what the profile offers.
import { randomUUID } from 'node:crypto';
import type { HostRow } from '../host-surface.ts';

export interface ProfileReport {
  rows: HostRow[];
  /** Every package that runs, also those that a row mounts in its turn. */
  mounted: string[];
  services: string[];
  contextMembers: string[];
  mixins: Record<string, string>;
  members: Record<string, string[]>;
  sessionEventTypes: string[];
}

interface RowOptions {
  id: string;
  name: string;
  disabled?: unknown;
  config?: object;
}

interface Loader {
  await(): Promise<void>;
  entries(): Iterable<{ options: RowOptions; disabled: boolean }>;
  resolve(id: string): { subtree: { root: { data: RowOptions[] }; import(name: string): Promise<unknown> } };
}

interface Agents {
  create(options: object): Promise<{ agent: { session: object } }>;
}

interface Context {
  reflect: { props: Record<string, { type: string }> };
  fiber: { entry: { options: RowOptions } };
  loader: Loader;
  get(service: string): unknown;
}

function memberNames(object: object): string[] {
  const names: string[] = [];
  for (let holder: unknown = object; holder && holder !== Object.prototype; holder = Object.getPrototypeOf(holder)) {
    names.push(...Object.getOwnPropertyNames(holder));
  }
  return names.filter((name) => name !== 'constructor');
}

/** The service that reading a member asks for, on a context that injects nothing. */
function serviceBehind(ctx: Context, member: string): string | undefined {
  try {
    Reflect.get(ctx, member);
    return undefined;
  } catch (error) {
    return /"(.+)" without inject/.exec(String(error))?.[1] ?? member;
  }
}

async function describeProfile(ctx: Context): Promise<ProfileReport> {
  await ctx.loader.await();
  const tree = ctx.loader.resolve('include').subtree;
  const own = ctx.fiber.entry.options;
  const declared = Object.keys(ctx.reflect.props);
  const services = declared.filter(
    (name) => ctx.reflect.props[name]?.type === 'service' && ctx.get(name) !== undefined,
  );
  const needs = [...memberNames(ctx), ...declared].map((name) => [name, serviceBehind(ctx, name)] as const);
  const { agent } = await (ctx.get('agents') as Agents).create({
    sessionId: randomUUID(),
    meta: { cwd: process.cwd() },
  });
  const subjects = services.map((name): [string, unknown] => [`ctx.${name}`, ctx.get(name)]);
  subjects.push(['agent', agent], ['session', agent.session]);
  const session = (await tree.import('@deepseek-ai/dsh-session')) as { KNOWN_SESSION_EVENT_TYPES: Set<string> };
  return {
    rows: tree.root.data
      .filter(({ id }) => id !== own.id)
      .map(({ id, name, disabled, config }) => ({
        id,
        name,
        disabled: disabled === true,
        config: Object.keys(config ?? {}),
      })),
    mounted: [...ctx.loader.entries()].filter(({ disabled }) => !disabled).map(({ options }) => options.name),
    services,
    contextMembers: needs.flatMap(([name, service]) => (service ? [] : name)),
    mixins: Object.fromEntries(
      needs.flatMap(([name, service]) => (service && service !== name ? [[name, service]] : [])),
    ),
    members: Object.fromEntries(
      subjects.flatMap(([name, value]) => (typeof value === 'object' && value ? [[name, memberNames(value)]] : [])),
    ),
    sessionEventTypes: [...session.KNOWN_SESSION_EVENT_TYPES],
  };
}

export function apply(ctx: Context): void {
  // Not awaited, because the loader waits for this function. A rejection ends the host, which reports it.
  void describeProfile(ctx).then((report) => process.send?.(report));
}
