import type { StoredEvent } from '../../contracts/current-event.ts';
import { isKnownFormat, SINCE } from '../../contracts/formats.ts';
import { askHost, sentence } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { unknownFormat } from './format-spelling.ts';
import { type HostModule, importFrom, loadHostModule, resolveFrom } from './host-module.ts';
import { eventsFrom, type HostSession, service, type SessionContext } from './host-types.ts';

/** What is used of `@deepseek-ai/dsh-session`. */
export interface SessionPackage {
  SESSION_FORMAT_VERSION: number;
  KNOWN_SESSION_EVENT_TYPES: ReadonlySet<string>;
  SessionStore: abstract new (...parameters: never[]) => unknown;
  /** Makes a detached session, and judges the seed as it would judge a stored log. */
  Session: { create(id: string, seed?: readonly StoredEvent[]): HostSession };
}

/** What is used of `@deepseek-ai/dsh-session-format-v3-to-v4`, whose checks a format 4 log must pass to load. */
interface StoragePackage {
  releasedV4SessionFormatCodec: { encodeEvent(event: StoredEvent): unknown };
  assertReleasedV4Relationships(log: object, knownEventTypes: ReadonlySet<string>): void;
}

/** The running host's own judgement of events. Each check throws the host's error. */
export interface HostValidators {
  format: number;
  knownEventTypes: ReadonlySet<string>;
  /** Whether `append` takes a list of events, and writes all or none. */
  hasBatchAppend: boolean;
  /** Checks a small, complete log. */
  checkLog(events: readonly StoredEvent[]): void;
  /** Checks events against the history that they would follow. */
  checkNext(session: HostSession, events: readonly StoredEvent[]): void;
}

// Cordis hands out a new proxy for a service at each lookup, so the key is its class.
const sessionPackages = new WeakMap<object, HostModule<SessionPackage>>();
const validators = new WeakMap<object, HostValidators>();

async function loadSessionPackage(ctx: SessionContext): Promise<HostModule<SessionPackage>> {
  const store = service(ctx, 'sessions');
  const key = Object.getPrototypeOf(store) as object;
  const loaded =
    sessionPackages.get(key) ??
    (await loadHostModule<SessionPackage>('@deepseek-ai/dsh-session', (found) => store instanceof found.SessionStore));
  sessionPackages.set(key, loaded);
  return loaded;
}

/** Throws unless the host's format is known and its validators are at hand: there is no writing without them. */
export async function loadValidators(ctx: SessionContext): Promise<HostValidators> {
  const loading = loadSessionPackage(ctx)
    .then(validatorsOf)
    .catch((cause: unknown) => {
      if (cause instanceof ContextError) throw cause;
      const reason = `The host's session validators could not be loaded: ${sentence(cause)}`;
      throw new ContextError('host-unsupported', reason, { cause });
    });
  return askHost('load its session validators', loading);
}

async function validatorsOf(loaded: HostModule<SessionPackage>): Promise<HostValidators> {
  const known = validators.get(loaded);
  if (known) return known;

  const { SESSION_FORMAT_VERSION: format, KNOWN_SESSION_EVENT_TYPES: knownEventTypes, Session } = loaded.exports;
  if (!isKnownFormat(format)) throw unknownFormat(format);
  const storage = format < SINCE.toolRole ? undefined : await loadStoragePackage(loaded.anchor);
  const made: HostValidators = {
    format,
    knownEventTypes,
    hasBatchAppend: takesBatch(Session.create('probe')),
    checkLog(events) {
      Session.create('trial', events);
      for (const event of events) storage?.releasedV4SessionFormatCodec.encodeEvent(event);
    },
    checkNext(session, events) {
      if (storage) checkRelationships(storage, knownEventTypes, session, events);
    },
  };
  validators.set(loaded, made);
  return made;
}

/** The session package does not depend on it; the package that writes the logs does. */
async function loadStoragePackage(anchor: string): Promise<StoragePackage> {
  const name = '@deepseek-ai/dsh-session-format-v3-to-v4';
  const writer = resolveFrom(anchor, '@deepseek-ai/dsh-session-persistence-jsonl');
  const exports = await importFrom<StoragePackage>(writer, name);
  if (typeof exports.assertReleasedV4Relationships !== 'function') throw new Error(`${name} lacks its checks`);
  return exports;
}

/** Without batches, a list is taken for an event type that comes with no data, and refused. */
function takesBatch(detached: HostSession): boolean {
  try {
    return Array.isArray(detached.append([]));
  } catch {
    return false;
  }
}

function checkRelationships(
  storage: StoragePackage,
  knownEventTypes: ReadonlySet<string>,
  session: HostSession,
  next: readonly StoredEvent[],
): void {
  const { header, inheritedEventCount } = session;
  const events = [...eventsFrom(session, 0), ...next];
  storage.assertReleasedV4Relationships({ header, inheritedEventCount, events }, knownEventTypes);
}

/**
 * Whether this host's sessions can be changed.
 *
 * @example
 * const label = (support: ContextSupport) => support.refusal?.message ?? `format ${support.format}`;
 */
export interface ContextSupport {
  /** The host's session format, if its session package could be loaded. */
  format: number | undefined;
  /** What every write would be refused with. */
  refusal: ContextError | undefined;
}

/**
 * Loads the host's validators and says whether writing is possible. It touches no session and never throws.
 *
 * @example
 * const { format, refusal } = await contextSupport(ctx);
 */
export async function contextSupport(ctx: SessionContext): Promise<ContextSupport> {
  try {
    return { format: (await loadValidators(ctx)).format, refusal: undefined };
  } catch (refusal) {
    const loaded = await askHost('load its session package', loadSessionPackage(ctx)).catch(() => undefined);
    return { format: loaded?.exports.SESSION_FORMAT_VERSION, refusal: refusal as ContextError };
  }
}
