import type { CommandDefinition } from './command.ts';

export const allCommands: CommandDefinition[] = Object.values(
  import.meta.glob<CommandDefinition>('./commands/*.command.ts', { eager: true, import: 'default' }),
).toSorted((left, right) => left.order - right.order);
