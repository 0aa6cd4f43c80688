// A client half is a classic script that calls `window.__ModuleLoader__.load({ id, factory })`.
import type { Node } from 'oxc-parser';
import { holdersOf, referencesOf } from './bindings.ts';
import { type ModuleRequest, requireCalls } from './imports.ts';
import { returnedBy } from './mentions.ts';
import type { SourceFile } from './source-file.ts';
import { type Call, callOf, isFunction, memberName, memberOn } from './syntax.ts';
import { factoryValue, resolve, shapeOf, type Value } from './values.ts';

export interface Registration {
  call: Call;
  id?: Value;
  factory?: Value;
  /** The argument may have members that cannot be seen. */
  open: boolean;
  /** What the factory returns. */
  exports?: Value;
  returnsNothing?: boolean;
  requests: ModuleRequest[];
}

const LOADER = '__ModuleLoader__';

function readRegistration(call: Call): Registration {
  const [node] = call.arguments;
  const { members, open } = node ? shapeOf({ node }) : { members: new Map<string, Value>(), open: false };
  const registration = { call, open, id: members.get('id'), factory: members.get('factory'), requests: [] };
  const factory = registration.factory && resolve(registration.factory).node;
  if (!isFunction(factory)) return registration;
  const [parameter] = factory.params;
  const requests = parameter?.type === 'Identifier' ? requireCalls(referencesOf(parameter)) : [];
  return {
    ...registration,
    exports: factoryValue(factory),
    returnsNothing: returnedBy(factory).length === 0,
    requests,
  };
}

/** Every mention of the page's loader, by whichever name for the global object. */
export function loaderMentions(file: SourceFile): Node[] {
  const members = (file.words.get(LOADER) ?? []).flatMap(({ parent }) => parent ?? []);
  return [...members, ...(file.variables.get(LOADER) ?? [])];
}

export function registrationsIn(file: SourceFile): Registration[] {
  const loaders = loaderMentions(file).flatMap((node) => [node, ...holdersOf(node).flatMap(referencesOf)]);
  return loaders.flatMap((loader) => {
    const member = memberOn(loader);
    const call = member && memberName(member) === 'load' ? callOf(member) : undefined;
    return call ? readRegistration(call) : [];
  });
}
