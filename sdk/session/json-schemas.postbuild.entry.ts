// Writes each contract to dist/schemas, for tools in other languages: SessionHeaderSchema becomes session-header.json.
import { mkdirSync, writeFileSync } from 'node:fs';
import * as schemas from '../contracts/schemas/index.ts';

const folder = new URL('../../schemas/', import.meta.url);
mkdirSync(folder, { recursive: true });

for (const [name, schema] of Object.entries(schemas)) {
  const title = name.replace(/Schema$/, '');
  const file = `${title.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase()}.json`;
  const document = { $schema: 'https://json-schema.org/draft/2020-12/schema', title, ...(schema as object) };
  writeFileSync(new URL(file, folder), `${JSON.stringify(document, undefined, 2)}\n`);
}
