import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { settings } from './channel.ts';

const STACK_DEPTH = 40;
// ES modules are named by URL and CommonJS ones by path.
const PLUGIN_PREFIXES = [`${pathToFileURL(settings.pluginsDir).href}/`, settings.pluginsDir + sep];

/** Plugin code on the stack of a call. */
export interface Caller {
  /** The plugin's frames, innermost first. */
  site: string;
  atImport: boolean;
  /** The files whose code ran between the plugin and the call. Empty for a direct call. */
  through: string[];
  /** The plugin is only awaiting the host code that made the call. */
  awaiting: boolean;
}

function callSites(below: Function): NodeJS.CallSite[] {
  const { stackTraceLimit } = Error;
  const prepareStackTrace: unknown = Reflect.get(Error, 'prepareStackTrace');
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { stackTraceLimit: STACK_DEPTH, prepareStackTrace: (_: Error, sites: unknown) => sites });
  try {
    Error.captureStackTrace(holder, below);
    return holder.stack ?? [];
  } finally {
    Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  }
}

function isPluginFrame(frame: NodeJS.CallSite): boolean {
  const file = frame.getFileName();
  return PLUGIN_PREFIXES.some((prefix) => file?.startsWith(prefix));
}

function isModuleBody(frame: NodeJS.CallSite): boolean {
  return !frame.getFunctionName() && frame.getEnclosingLineNumber() === 1 && frame.getEnclosingColumnNumber() === 1;
}

/** The plugin code, if any, that led to the running call of `below`. */
export function pluginCaller(below: Function): Caller | undefined {
  const frames = callSites(below);
  const nearest = frames.findIndex(isPluginFrame);
  if (nearest === -1) return undefined;
  const own = frames.filter(isPluginFrame);
  return {
    site: own.map((frame) => `${frame.getFileName()}:${frame.getLineNumber()}:${frame.getColumnNumber()}`).join('\n'),
    atImport: own.some(isModuleBody),
    through: frames
      .slice(0, nearest)
      .flatMap((frame) => frame.getFileName() ?? [])
      // The build bundles the whole probe into this one file.
      .filter((file) => file !== import.meta.url),
    awaiting: frames[nearest]?.isAsync() ?? false,
  };
}

/** True if the plugin made the call itself, or through nothing but files that match. */
export function calledThrough(caller: Caller | undefined, helpers: RegExp): caller is Caller {
  return caller !== undefined && !caller.awaiting && caller.through.every((file) => helpers.test(file));
}
