import { isBehindTestOf } from '../../../surface/code/guards.ts';
import { textOf } from '../../../surface/code/values.ts';
import { placeOf } from '../analysis/place.ts';
import { requireName } from '../require-name.ts';
import type { StaticCheck } from '../static-check.ts';
import { appendCalls } from './session-writes.ts';

export default {
  id: 'api/known-log-types',
  title: 'The plugin appends only types that the host can read back',
  explanation: `\`session.append\` takes any type, and the host then refuses the whole session when it next loads it. Adding the
type to the host's known set only helps until the plugin is removed. Keep a plugin's own data in a store of its own, keyed
by message id.`,
  run: ({ hostHalf }, { host }) =>
    appendCalls(hostHalf).flatMap((use) => {
      const type = textOf(use.arguments?.[0]);
      if (type === undefined) return [];
      return requireName(host, {
        kind: 'sessionEvent',
        name: type,
        label: `the session event type \`${type}\``,
        place: () => placeOf(use.node),
        impact: 'After a restart, the conversation is refused for good.',
        fix: 'Keep the data outside the log, keyed by message id.',
        copes: (probes) => isBehindTestOf(use, probes),
      });
    }),
} satisfies StaticCheck;
