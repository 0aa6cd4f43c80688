import { definePlugin, OperationError, serveOperations } from 'dsh-plugin-kit/host';
import { api } from './api.ts';
import { readSnippets, writeSnippets } from './snippet-file.ts';

export default definePlugin({
  name: '__NAME__',
  apply(ctx) {
    serveOperations(ctx, api, {
      list: readSnippets,
      add({ text }) {
        const snippets = readSnippets();
        if (snippets.includes(text)) throw new OperationError('duplicate', 'It is already saved.', { status: 409 });
        return writeSnippets([text, ...snippets]);
      },
      remove: ({ text }) => writeSnippets(readSnippets().filter((snippet) => snippet !== text)),
    });
  },
});
