import { InvalidArgumentError } from 'commander';

/** Parses one `--env NAME=value` into the variables so far. */
export function addVariable(assignment: string, previous: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as NAME=value.');
  return { ...previous, [name]: value };
}
