// Follows a plugin's context through its code, to find what it asks of the host. Only a value that came from the
// host is followed, so an object of the plugin's own with the same member names is never taken for the host's.
import type { Node } from 'oxc-parser';
import { holdsOneValue, referencesOf } from './bindings.ts';
import { isApply } from './guards.ts';
import { callbackSubject, HANDLERS, subjectAfter } from './host-subjects.ts';
import { type InjectList, type PluginShape, readInject, readPlugin } from './plugin-shape.ts';
import { fileOf, type SourceFile } from './source-file.ts';
import {
  assignedTo,
  type Call,
  callOf,
  type ClassNode,
  enclosing,
  type FunctionNode,
  isCall,
  isClass,
  isFunction,
  keyName,
  memberName,
  memberOn,
  within,
} from './syntax.ts';
import { extendsService, type Frame, resolve, shapeOf, textOf, type Value } from './values.ts';

/** One running plugin. A context may read the services that its fiber, or one above it, injects. */
export interface Fiber {
  inject: InjectList;
  parent?: Fiber;
  /** The calls that made its plugin, when a function did. */
  frame?: Frame;
}

/** A member read from something of the host's. */
export interface HostUse extends Value {
  /** `ctx`, a service such as `ctx.tools`, or another subject: see host-subjects.ts. */
  subject: string;
  name: string;
  fiber: Fiber;
  /** The arguments, when the member is called. */
  arguments?: Value[];
}

/** A value of the host's on its way through the code. */
interface Flow {
  subject: string;
  fiber: Fiber;
  frame?: Frame;
  /** The key under which it is held, while it travels inside an object of the plugin's. */
  heldAs?: string;
}

const MAX_CALL_DEPTH = 8;
/** A plugin that mounts itself would have no end of them. */
const MAX_FIBERS = 1000;
const UNKNOWN_FIBER: Fiber = { inject: { services: [], open: true } };
const PASSES_VALUE_ON = new Set<Node['type']>(['ChainExpression', 'AwaitExpression', 'LogicalExpression']);

/** The value got here as an argument, from the plugin's own code. */
export function isInHelper({ frame, fiber }: HostUse): boolean {
  return frame !== undefined && frame !== fiber.frame && !isApply(frame.callee);
}

function callChain(frame: Frame | undefined): Call[] {
  return frame ? [frame.call, ...callChain(frame.caller)] : [];
}

function methodOf(node: ClassNode, name: string | undefined): FunctionNode | undefined {
  const element = node.body.body.find((member) => 'key' in member && keyName(member.key) === name);
  return element && 'value' in element && isFunction(element.value) ? element.value : undefined;
}

/** The function that runs when a value is called or constructed. */
function functionOf(value: Value, depth = 0): FunctionNode | undefined {
  const { node } = resolve(value);
  if (isFunction(node)) return node;
  const owner = isClass(node) ? node : enclosing(node, isClass);
  if (!owner || depth > MAX_CALL_DEPTH) return undefined;
  const isThis = node.type === 'MemberExpression' && node.object.type === 'ThisExpression';
  if (isThis) return methodOf(owner, memberName(node));
  if (node !== owner && node.type !== 'Super') return undefined;
  const own = node === owner ? methodOf(owner, 'constructor') : undefined;
  return own ?? (owner.superClass ? functionOf({ node: owner.superClass }, depth + 1) : undefined);
}

export class HostUseFinder {
  readonly uses: HostUse[] = [];
  /** Every fiber below the plugin's own: `ctx.inject` callbacks and `ctx.plugin` children. */
  readonly children: Fiber[] = [];
  /** The context goes to a class or plugin from another package, which may provide any service. */
  mountsForeignCode = false;
  readonly #pending: [Node, Flow][] = [];
  readonly #seen = new Set<string>();
  readonly #numbers = new Map<unknown, number>();

  followPlugin(plugin: PluginShape): void {
    this.#mount(plugin, { inject: plugin.inject, frame: plugin.body?.frame });
    this.#drain();
  }

  /** Tools and commands reach the host through helpers that cannot be followed, and are known by their members. */
  followHandlers(file: SourceFile): void {
    for (const { method, alongside, position } of HANDLERS) {
      for (const { parent } of file.words.get(method) ?? []) {
        if (parent?.type !== 'Property' || parent.parent?.type !== 'ObjectExpression') continue;
        const { members } = shapeOf({ node: parent.parent });
        const handler = alongside.every((name) => members.has(name)) ? functionOf({ node: parent.value }) : undefined;
        this.#bind(handler?.params[position], { subject: 'payload', fiber: UNKNOWN_FIBER });
      }
    }
    this.#drain();
  }

  #drain(): void {
    for (let next = this.#pending.pop(); next; next = this.#pending.pop()) this.#follow(...next);
  }

  #numberOf(thing: unknown): number {
    const number = this.#numbers.get(thing) ?? this.#numbers.size;
    this.#numbers.set(thing, number);
    return number;
  }

  /** Calls are told apart by the first and last in their chain, which keeps the work near linear. */
  #send(node: Node, flow: Flow): void {
    const parts = [node, flow.subject, flow.fiber, flow.heldAs, flow.frame?.call, callChain(flow.frame).at(-1)];
    const key = parts.map((part) => this.#numberOf(part)).join();
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    this.#pending.push([node, flow]);
  }

  #mount({ body }: PluginShape, fiber: Fiber): void {
    if (!body) {
      this.mountsForeignCode = true;
      return;
    }
    const flow = { subject: 'ctx', fiber, frame: body.frame };
    const receiver = functionOf(body);
    if (receiver) this.#bind(receiver.params[0], flow);
    else if (isClass(body.node)) this.#inherit(body.node, flow);
  }

  #mountChild(plugin: PluginShape, parent: Fiber): void {
    let depth = 0;
    for (let fiber: Fiber | undefined = parent; fiber; fiber = fiber.parent) depth++;
    if (depth > MAX_CALL_DEPTH || this.children.length >= MAX_FIBERS) return;
    const fiber = { inject: plugin.inject, parent, frame: plugin.body?.frame };
    this.children.push(fiber);
    this.#mount(plugin, fiber);
  }

  /** A base class from another package keeps the context as `this.ctx`. */
  #inherit(node: ClassNode, flow: Flow): void {
    if (!node.superClass) return;
    this.mountsForeignCode ||= !extendsService(node);
    this.#storeInField(node, 'ctx', flow);
  }

  #storeInField(owner: ClassNode | undefined, name: string | undefined, flow: Flow): void {
    if (!owner || name === undefined) return;
    for (const { parent: field } of within(fileOf(owner).words.get(name), owner)) {
      const isOwn = field?.type === 'MemberExpression' && field.object.type === 'ThisExpression';
      if (isOwn && !assignedTo(field) && enclosing(field, isClass) === owner) this.#send(field, flow);
    }
  }

  /** Gives a value to a variable, parameter, pattern or field. */
  #bind(target: Node | null | undefined, flow: Flow): void {
    if (target?.type === 'Identifier') {
      // A variable that is given several things, as a minifier's may be, cannot be told to hold this one.
      if (holdsOneValue(target)) for (const mention of referencesOf(target)) this.#send(mention, flow);
    } else if (target?.type === 'AssignmentPattern') {
      this.#bind(target.left, flow);
    } else if (target?.type === 'MemberExpression' && target.object.type === 'ThisExpression') {
      this.#storeInField(enclosing(target, isClass), memberName(target), flow);
    } else if (target?.type === 'ObjectPattern') {
      for (const part of target.properties) {
        if (part.type !== 'Property') continue;
        const member = this.#read(part.key, keyName(part.key, part.computed), flow);
        if (member) this.#bind(part.value, member);
      }
    }
  }

  /** Notes a member that is read, and returns what reading it gives. */
  #read(node: Node, name: string | undefined, flow: Flow): Flow | undefined {
    if (name === undefined) return undefined;
    if (flow.heldAs !== undefined) return flow.heldAs === name ? { ...flow, heldAs: undefined } : undefined;
    const { fiber, frame } = flow;
    const call = callOf(node);
    const values = call?.arguments.map((argument) => ({ node: argument, frame }));
    const use = { node, frame, fiber, subject: flow.subject, name, arguments: values };
    this.uses.push(use);
    if (values) this.#followCallbacks(use, values);
    const subject = subjectAfter(flow.subject, name, values && (textOf(values[0]) ?? ''));
    if (subject === undefined) return undefined;
    // The root's context, or an agent's, has services that the plugin's own does not.
    const next = { subject, frame, fiber: subject === 'ctx' && !call ? UNKNOWN_FIBER : fiber };
    if (!call) return next;
    this.#send(call, next);
    return undefined;
  }

  #followCallbacks({ subject, name, fiber, frame }: HostUse, [first, second]: Value[]): void {
    if (!first) return;
    if (subject === 'ctx' && name === 'plugin') this.#mountChild(readPlugin(first), fiber);
    if (subject === 'ctx' && name === 'inject' && second) {
      this.#mountChild({ ...readPlugin(second), inject: readInject(first) }, fiber);
    }
    const given = callbackSubject(subject, name, textOf(first) ?? '');
    const callback = given && resolve(second ?? first);
    if (!given || !callback || !isFunction(callback.node)) return;
    this.#bind(callback.node.params[0], { subject: given, fiber, frame: callback.frame ?? frame });
  }

  #passToCall(call: Call, argument: Node, flow: Flow): void {
    const callee = functionOf({ node: call.callee, frame: flow.frame });
    const position = call.arguments.findIndex((node) => node === argument);
    const owner = call.callee.type === 'Super' ? enclosing(call, isClass) : undefined;
    if (callee && callChain(flow.frame).length < MAX_CALL_DEPTH) {
      this.#bind(callee.params[position], { ...flow, frame: { callee, call, caller: flow.frame } });
    } else if (owner && flow.subject === 'ctx') {
      this.#inherit(owner, flow);
    }
  }

  #returnToCaller(node: Node, flow: Flow): void {
    const { frame } = flow;
    if (frame && frame.callee === enclosing(node, isFunction)) this.#send(frame.call, { ...flow, frame: frame.caller });
  }

  #follow(node: Node, flow: Flow): void {
    const { parent } = node;
    if (!parent) return;
    const member = memberOn(node);
    if (member) {
      const name = memberName(member) ?? textOf({ node: member.property, frame: flow.frame });
      const result = assignedTo(member) ? undefined : this.#read(member, name, flow);
      if (result) this.#send(member, result);
    } else if (PASSES_VALUE_ON.has(parent.type)) {
      const isCondition = parent.type === 'LogicalExpression' && parent.operator === '&&' && parent.left === node;
      if (!isCondition) this.#send(parent, flow);
    } else if (parent.type === 'ConditionalExpression' && parent.test !== node) {
      this.#send(parent, flow);
    } else if (parent.type === 'SequenceExpression' && parent.expressions.at(-1) === node) {
      this.#send(parent, flow);
    } else if (parent.type === 'VariableDeclarator' && parent.init === node) {
      this.#bind(parent.id, flow);
    } else if (parent.type === 'AssignmentExpression' && parent.right === node) {
      this.#bind(parent.left, flow);
      this.#send(parent, flow);
    } else if (isCall(parent) && parent.callee !== node) {
      this.#passToCall(parent, node, flow);
    } else if (parent.type === 'ReturnStatement' || (isFunction(parent) && parent.body === node)) {
      this.#returnToCaller(node, flow);
    } else if (parent.type === 'Property' && parent.parent?.type === 'ObjectExpression' && !flow.heldAs) {
      const heldAs = keyName(parent.key, parent.computed);
      if (heldAs !== undefined) this.#send(parent.parent, { ...flow, heldAs });
    } else if (parent.type === 'ForOfStatement' && parent.right === node && flow.subject.endsWith('[]')) {
      const target = parent.left.type === 'VariableDeclaration' ? parent.left.declarations[0]?.id : parent.left;
      this.#bind(target, { ...flow, subject: flow.subject.slice(0, -2) });
    }
  }
}
