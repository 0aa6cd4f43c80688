import type { Operations } from '../../contracts/operations/define-operations.ts';
import { SHARED_PREFIXES } from './claim-route.ts';

const PLAIN_PATH = /^(\/[\w@~-][\w@~.-]*)+$/;
const OPERATION_NAME = /^[A-Za-z][\w-]*$/;
/** The host's own methods, and the folder it serves a plugin's client half from. */
const HOST_PATHS = [/^\/api\/(?!plugins\/)/, /^\/plugins\/(@[^/]+\/)?[^/]+$/];

/** Throws if the route could never be reached, or would take requests away from the host. */
export function checkDeclaration({ path, operations }: Operations, handlers: object): void {
  if (!PLAIN_PATH.test(path) || SHARED_PREFIXES.includes(path) || HOST_PATHS.some((owned) => owned.test(path))) {
    throw new TypeError(
      `Cannot serve "${path}": the path is malformed or the host's own. ` +
        'Use /api/plugins/<name> or /plugins/<name>/api, with no trailing slash.',
    );
  }
  for (const name of Object.keys(operations)) {
    if (!OPERATION_NAME.test(name)) {
      throw new TypeError(`Rename operation "${name}": use a letter, then letters, digits, "_" or "-".`);
    }
    if (typeof Reflect.get(handlers, name) !== 'function') {
      throw new TypeError(`Add a handler for operation "${name}" of ${path}.`);
    }
  }
}
