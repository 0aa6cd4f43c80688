import { definePlugin } from 'dsh-plugin-kit/host';
import { sortLinesTool } from './sort-lines.ts';

export default definePlugin({
  name: '__NAME__',
  inject: ['tools'],
  apply(ctx) {
    ctx.tools.register(sortLinesTool);
  },
});
