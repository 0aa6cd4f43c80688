import { Refine, type TSchema } from 'typebox';
import { Check, Errors } from 'typebox/schema';
import { fieldsOf, itemsOf } from '../contracts/json.ts';

type SchemaError = ReturnType<typeof Errors>[1][number];

/** Paths and unexpected keys are the sender's own text, which can be any length. */
const MAX_QUOTED_CHARS = 100;

/** Says where `value` breaks `schema`, or nothing if it fits. `subject` names the value's root. */
export function schemaProblems(schema: TSchema, value: unknown, subject: string): string | undefined {
  if (Check(schema, value)) return undefined;
  const [, errors] = Errors(withQuickUniqueness(intendedBranch(schema, value)), value);
  if (errors.length === 0) return `${subject} does not fit its schema`;
  const problems = errors.map((error) => `${subject}${error.instancePath.slice(0, MAX_QUOTED_CHARS)} ${rule(error)}`);
  return [...new Set(problems)].join('; ');
}

/** TypeBox lists the faults of every branch of a union and stops at eight, often before the branch that was meant. */
function intendedBranch(schema: TSchema, value: unknown): TSchema {
  const branches = itemsOf(fieldsOf(schema).anyOf).map(fieldsOf);
  const intended = branches.find(({ properties }) => {
    const tags = Object.entries(fieldsOf(properties)).filter(([, property]) => 'const' in fieldsOf(property));
    return tags.length > 0 && tags.every(([key, tag]) => fieldsOf(tag).const === fieldsOf(value)[key]);
  });
  return intended ?? schema;
}

/** TypeBox lists repeated items in quadratic time: one long list of them would freeze the host for minutes. */
function withQuickUniqueness(schema: TSchema): TSchema {
  const json = JSON.stringify(schema);
  if (!json.includes('"uniqueItems":true')) return schema;
  const isUnique = (list: unknown): boolean => Check({ uniqueItems: true }, list);
  return JSON.parse(json, (_key, part: unknown) => {
    const { uniqueItems, ...others } = fieldsOf(part);
    return uniqueItems === true ? Refine(others, isUnique, () => 'must not repeat an item') : part;
  }) as TSchema;
}

/** TypeBox's own messages for these leave out the values concerned. */
function rule(error: SchemaError): string {
  switch (error.keyword) {
    case 'const':
      return `must be ${quote([error.params.allowedValue])}`;
    case 'enum':
      return `must be one of ${quote(error.params.allowedValues)}`;
    case 'additionalProperties':
      return `must not have ${quote(error.params.additionalProperties).slice(0, MAX_QUOTED_CHARS)}`;
    default:
      return error.message;
  }
}

function quote(values: unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join(', ');
}
