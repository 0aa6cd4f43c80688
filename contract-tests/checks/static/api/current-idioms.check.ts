import { isBehindTestOf } from '../../../surface/code/guards.ts';
import { placeOf } from '../analysis/place.ts';
import { requireName } from '../require-name.ts';
import type { StaticCheck } from '../static-check.ts';
import { idioms } from './idioms.ts';

export default {
  id: 'api/current-idioms',
  title: 'The plugin writes and reads data in the form that this host uses',
  explanation: `Some changes keep every name and alter a shape: the span of a replace operation, the source of a plugin's
message, the form of a tool result. A write that this host version refuses is an error; a read that may no longer match is
a warning. Code that picks its form by the session's format is no finding.`,
  run: (plugin, { host }) =>
    idioms
      // Most of them work on most hosts, and then need not be looked for.
      .filter(({ name }) => {
        const { status, change } = host.find('idiom', name);
        return status === 'absent' || (change !== undefined && change.effect !== 'added');
      })
      .flatMap((idiom) =>
        idiom.find(plugin).flatMap((value) =>
          requireName(host, {
            ...idiom,
            kind: 'idiom',
            place: () => placeOf(value.node),
            fix: '',
            copes: (probes) => isBehindTestOf(value, probes),
          }),
        ),
      ),
} satisfies StaticCheck;
