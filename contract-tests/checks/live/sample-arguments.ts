interface Schema {
  type?: string | string[];
  const?: unknown;
  default?: unknown;
  enum?: unknown[];
  examples?: unknown[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minimum?: number;
}

/** No real file, command or address has this name, so a tool that acts on it does no harm. */
const SAMPLE_TEXT = 'dsh-kit-sample';

/** The smallest value that a tool's parameter schema asks for, preferring the schema's own examples. */
export function sampleArguments(parameters: unknown): unknown {
  const schema = (parameters ?? {}) as Schema;
  const given = schema.const ?? schema.examples?.[0] ?? schema.default ?? schema.enum?.[0];
  if (given !== undefined) return given;
  const [variant] = schema.oneOf ?? schema.anyOf ?? [];
  if (variant) return sampleArguments(variant);
  switch ([schema.type].flat()[0] ?? (schema.properties ? 'object' : 'string')) {
    case 'object':
      return Object.fromEntries((schema.required ?? []).map((key) => [key, sampleArguments(schema.properties?.[key])]));
    case 'array':
      return [sampleArguments(schema.items)];
    case 'integer':
    case 'number':
      return schema.minimum ?? 1;
    case 'boolean':
      return false;
    case 'null':
      return null;
    default:
      return SAMPLE_TEXT;
  }
}
