import type { Operations } from '../../contracts/operations/define-operations.ts';
import { SHARED_PREFIXES } from './claim-route.ts';

const PLAIN_PATH = /^(\/[\w@~-][\w@~.-]*)+$/;
const OPERATION_NAME = /^[A-Za-z][\w-]*$/;
/** The host's own methods, the folder it serves a plugin's client half from, the app's files and its logins. */
const HOST_PATHS = [/^\/api\/(?!plugins\/)/, /^\/plugins\/(@[^/]+\/)?[^/]+$/, /^\/(assets|connect|index\.html)(\/|$)/];
/** Node runs a longer timer at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Throws if the route could never be reached, or would take requests away from the host. */
export function checkDeclaration({ path, operations }: Operations, handlers: object): void {
  if (!PLAIN_PATH.test(path) || SHARED_PREFIXES.includes(path) || HOST_PATHS.some((owned) => owned.test(path))) {
    throw new TypeError(
      `Cannot serve "${path}": the path is malformed or the host's own. ` +
        'Use /api/plugins/<name> or /plugins/<name>/api, with no trailing slash.',
    );
  }
  for (const [name, { timeoutMs = 1 }] of Object.entries(operations)) {
    if (!OPERATION_NAME.test(name)) {
      throw new TypeError(`Rename operation "${name}": use a letter, then letters, digits, "_" or "-".`);
    }
    if (!(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)) {
      throw new TypeError(`Give operation "${name}" a timeoutMs from 1 to ${MAX_TIMEOUT_MS}, not ${timeoutMs}.`);
    }
    if (typeof Reflect.get(handlers, name) !== 'function') {
      throw new TypeError(`Add a handler for operation "${name}" of ${path}.`);
    }
  }
}
