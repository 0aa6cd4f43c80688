import { defineOperations } from 'dsh-plugin-kit/contracts';
import * as Type from 'typebox';

const Snippets = Type.Array(Type.String());
const OneSnippet = Type.Object({ text: Type.String({ pattern: '\\S', maxLength: 20_000 }) });

// Each operation answers with the whole list, so that the page shows what is stored.
export const api = defineOperations({
  path: '/api/plugins/__ID__',
  version: 1,
  operations: {
    list: { method: 'GET', output: Snippets },
    add: { input: OneSnippet, output: Snippets },
    remove: { input: OneSnippet, output: Snippets },
  },
});
