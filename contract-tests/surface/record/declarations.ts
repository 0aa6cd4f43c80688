// Host packages declare their services, events and slots by adding to shared interfaces in their type files.
import { readFileSync } from 'node:fs';
import type { Node } from 'oxc-parser';
import { globSync } from 'tinyglobby';
import { parseSource } from '../code/source-file.ts';
import { keyName, literalText } from '../code/syntax.ts';
import type { SlotKind } from '../host-surface.ts';

export interface Declarations {
  services: string[];
  events: string[];
  slots: [string, SlotKind][];
}

function membersOfInterface(mentions: readonly Node[] | undefined): [string, Node][] {
  return (mentions ?? []).flatMap(({ parent }) => {
    if (parent?.type !== 'TSInterfaceDeclaration') return [];
    return parent.body.body.flatMap((member): [string, Node][] => {
      const name = 'key' in member ? keyName(member.key, member.computed) : undefined;
      return name === undefined ? [] : [[name, member]];
    });
  });
}

function slotKind(slot: Node): SlotKind | undefined {
  const type = slot.type === 'TSPropertySignature' ? slot.typeAnnotation?.typeAnnotation : undefined;
  const kind =
    type?.type === 'TSTypeLiteral' && type.members.find((part) => 'key' in part && keyName(part.key) === 'kind');
  const literal = kind && kind.type === 'TSPropertySignature' ? kind.typeAnnotation?.typeAnnotation : undefined;
  return literal?.type === 'TSLiteralType' ? (literalText(literal.literal) as SlotKind) : undefined;
}

export function readDeclarations(packageDir: string): Declarations {
  const found: Declarations = { services: [], events: [], slots: [] };
  for (const path of globSync('lib/**/*.d.ts', { cwd: packageDir, absolute: true })) {
    const text = readFileSync(path, 'utf8');
    if (!/interface (Context|Events|SlotMap)\b/.test(text)) continue;
    const { variables } = parseSource(path, text);
    const isClient = /\/types\/client[/.]/.test(path);
    for (const [name, member] of membersOfInterface(variables.get('Context'))) {
      if (!isClient && member.type === 'TSPropertySignature') found.services.push(name);
    }
    found.events.push(...membersOfInterface(variables.get('Events')).map(([name]) => name));
    for (const [name, member] of membersOfInterface(variables.get('SlotMap'))) {
      const kind = slotKind(member);
      if (kind) found.slots.push([name, kind]);
    }
  }
  return found;
}
