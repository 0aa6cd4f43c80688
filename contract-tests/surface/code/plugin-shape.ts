// What Cordis would take a value to be, were it handed over as a plugin.
import type { Node } from 'oxc-parser';
import { type ClassNode, type FunctionNode, isClass, isFunction } from './syntax.ts';
import { itemsOf, resolve, shapeOf, textOf, type Value } from './values.ts';

/** The services that a plugin, or a `ctx.inject` callback, waits for. */
export interface InjectList {
  services: { name: string; node: Node }[];
  /** There may be more than can be read. */
  open: boolean;
  /** Written in a form that Cordis takes differently than its author meant. */
  mistake?: { form: 'required-optional' | 'string'; node: Node };
}

export interface PluginShape {
  /** What receives the context. Undefined when it cannot be found. */
  body?: Value & { node: FunctionNode | ClassNode };
  /** It is certain that Cordis refuses this value. */
  invalid: boolean;
  inject: InjectList;
}

export function readInject(value: Value | undefined): InjectList {
  if (!value) return { services: [], open: false };
  if (textOf(value)) return { services: [], open: true, mistake: { form: 'string', node: value.node } };
  const list = itemsOf(value);
  if (list) {
    const services = list.items.flatMap((item) => {
      const name = textOf(item);
      return name === undefined ? [] : { name, node: item.node };
    });
    return { services, open: list.open || services.length < list.items.length };
  }
  const { members, open } = shapeOf(value);
  const grouped = members.get('required') ?? members.get('optional');
  if (grouped) return { services: [], open: true, mistake: { form: 'required-optional', node: grouped.node } };
  return { services: [...members].map(([name, { node }]) => ({ name, node })), open };
}

/** The loader takes a module's default export when it has one, and then ignores its named exports. */
export function unwrapExports(exports: Value): Value {
  const unwrapped = shapeOf(exports).members.get('default') ?? exports;
  const { members } = shapeOf(unwrapped);
  return (members.has('__esModule') ? members.get('default') : undefined) ?? unwrapped;
}

function callable(value: Value | undefined): PluginShape['body'] {
  const { node, frame } = value ? resolve(value) : {};
  return isFunction(node) || isClass(node) ? { node, frame } : undefined;
}

export function readPlugin(value: Value): PluginShape {
  const { members, open } = shapeOf(value);
  const itself = callable(value);
  const inject = readInject(members.get('inject'));
  return {
    body: itself ?? callable(members.get('apply')),
    invalid: !itself && !open && !members.has('apply'),
    inject: { ...inject, open: inject.open || (open && !members.has('inject')) },
  };
}
