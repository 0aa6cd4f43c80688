import type { Static, TSchema } from 'typebox';
import { schemaProblems } from '../schema-problems.ts';

/**
 * The Standard Schema interface, through which Cordis validates a plugin's config. Make one with {@link configSchema}.
 *
 * @example
 * export const Config: ConfigSchema<{ limit: number }> = configSchema(Type.Object({ limit: Type.Integer() }));
 */
export interface ConfigSchema<Config> {
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    validate(value: unknown): { value: Config; issues?: undefined } | { issues: { message: string }[] };
  };
}

interface SchemaWithDefaults {
  default?: unknown;
  properties?: Record<string, SchemaWithDefaults>;
  items?: SchemaWithDefaults;
}

/**
 * Turns a TypeBox schema into the `Config` export of a plain Cordis plugin. It fills in `default` values, then
 * validates.
 *
 * @example
 * export const Config = configSchema(Type.Object({ greeting: Type.String({ default: 'Hello' }) }));
 */
export function configSchema<Schema extends TSchema>(schema: Schema): ConfigSchema<Static<Schema>> {
  return {
    '~standard': {
      version: 1,
      vendor: 'dsh-plugin-kit',
      validate(given) {
        // A row with no `config` gives undefined, and one with an empty `config:` gives null.
        const value = withDefaults(schema, given ?? {});
        const message = schemaProblems(schema, value, 'config');
        return message === undefined ? { value: value as Static<Schema> } : { issues: [{ message }] };
      },
    },
  };
}

/** TypeBox's own `Default` would add 170 KB to every plugin. */
function withDefaults(schema: SchemaWithDefaults, given: unknown): unknown {
  const { properties, items } = schema;
  const value = given === undefined ? structuredClone(schema.default) : given;
  if (Array.isArray(value)) return items ? value.map((item) => withDefaults(items, item)) : value;
  if (!properties || typeof value !== 'object' || value === null) return value;

  const filled: Record<string, unknown> = { ...value };
  for (const [key, property] of Object.entries(properties)) {
    const member = withDefaults(property, filled[key]);
    if (member !== undefined) filled[key] = member;
  }
  return filled;
}
