// The members of DSH's services that this plugin uses, as of 0.1.0-rc.8. Any service may be absent.
import type { Server } from 'node:http';

interface Message {
  source: { kind: string };
}

export interface Agent {
  inbox: { nextTurn: readonly Message[]; nextStep: readonly Message[] };
  whenIdle(): Promise<void>;
  /** Throws unless the agent is idle. Prompts wait until the job ends. */
  runMaintenance(job: (signal: AbortSignal) => Promise<unknown>): Promise<unknown>;
}

interface LoaderEntry {
  disabled: boolean;
  options: { name: string };
  fiber?: { state: number };
}

interface Services {
  agents: { list(): Agent[] };
  clientModules: { graph(): { entries: { id: string; url: string }[] }; clientPath(id: string): string | undefined };
  credentials: { resolve(name: string): Promise<{ value: string } | undefined> };
  jobs: { list(owner?: Agent): { id: string; status: string }[] };
  launchEnvironment: { getFrom(name: string, sources: string[]): unknown };
  loader: { await(): Promise<void>; entries(): Iterable<LoaderEntry> };
  sessionPersistence: { list(): Promise<{ id: string; createdAt: number }[]>; inspect(id: string): Promise<unknown> };
  sessions: { list(): object[]; flush(session: object): Promise<unknown> };
  settings: { get(namespace: string): unknown };
  /** `server` is private, but DSH has no public way to hold requests back. */
  webServer: { port: number; server?: Server };
}

export interface Dsh {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  on(event: 'agent/created', listener: (created: { agent: Agent }) => void): unknown;
}

export function required<Name extends keyof Services>(dsh: Dsh, name: Name): Services[Name] {
  const service = dsh.get(name);
  if (service === undefined) throw new Error(`DSH has no "${name}" service.`);
  return service;
}
