import type { Node } from 'oxc-parser';
import { isBehindTestOf, isCaught, mayBeSkipped } from '../../../surface/code/guards.ts';
import type { ModuleRequest } from '../../../surface/code/imports.ts';
import { enclosing, isCall, isFunction } from '../../../surface/code/syntax.ts';
import type { Severity } from '../../check.ts';

/** Whether a function runs when its file loads or its plugin starts, a bundler's module wrappers included. */
function runsAtStart(node: Node, pluginBodies: readonly (Node | undefined)[]): boolean {
  const owner = enclosing(node, isFunction);
  if (!owner || pluginBodies.includes(owner)) return true;
  const holder = owner.parent?.type === 'Property' ? owner.parent.parent : owner;
  const call = holder?.parent;
  const isWrapped =
    isCall(call) && (call.callee === owner || (call.callee.type === 'Identifier' && call.arguments.length === 1));
  return isWrapped && runsAtStart(call, pluginBodies);
}

/** How much it matters that evaluating this node throws: an error if it is sure to run, nothing if that is handled. */
export function severityOfThrow(node: Node, pluginBodies: readonly (Node | undefined)[]): Severity | undefined {
  if (isCaught({ node })) return undefined;
  return !mayBeSkipped({ node }) && runsAtStart(node, pluginBodies) ? 'error' : 'warning';
}

export function severityOfFailedRequest(
  request: ModuleRequest,
  pluginBodies: readonly (Node | undefined)[],
): Severity | undefined {
  return request.form === 'statement' ? 'error' : severityOfThrow(request.node, pluginBodies);
}

/** As in a UMD header, or `typeof require === 'function' ? … : …`. */
export function isBehindFormatTest(node: Node): boolean {
  return isBehindTestOf({ node }, ['require', 'module', 'exports', '__dirname', '__filename']);
}
