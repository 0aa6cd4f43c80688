import { isBehindTestOf } from '../../../surface/code/guards.ts';
import type { HostUse } from '../../../surface/code/host-uses.ts';
import { textOf } from '../../../surface/code/values.ts';
import type { HostApi } from '../../../surface/host-api.ts';
import type { Half } from '../analysis/half.ts';
import { placeOf } from '../analysis/place.ts';
import { likelyMeant, requireName } from '../require-name.ts';
import { finding, type Observation, type StaticCheck } from '../static-check.ts';

const SILENT = 'The listener is never called, and nothing says so.';

function eventCalls({ uses }: Half, methods: RegExp): { event: string; use: HostUse }[] {
  return uses.flatMap((use) => {
    const event = use.subject === 'ctx' && methods.test(use.name) ? textOf(use.arguments?.[0]) : undefined;
    return event === undefined ? [] : { event, use };
  });
}

function judgeListener(event: string, use: HostUse, listened: readonly string[], host: HostApi): Observation[] {
  const { status, change } = host.find('event', event);
  if (status === 'present') return [];
  const place = (): ReturnType<typeof placeOf> => placeOf(use.node);
  if (host.surface.sessionEventTypes.includes(event)) {
    const message = `\`${event}\` is the type of an entry in the session log, not an event of the context.`;
    return [
      finding('error', place(), { message, impact: SILENT, fix: 'Listen to `session/event`, and test `event.type`.' }),
    ];
  }
  const area = `${event.split('/')[0]}/`;
  const isTypo = likelyMeant(event, host.surface.events) !== undefined;
  // Any other name is an event of some other plugin.
  if (!change && !isTypo && !host.surface.events.some((known) => known.startsWith(area))) return [];
  return requireName(host, {
    kind: 'event',
    name: event,
    label: `the event \`${event}\``,
    place,
    impact: SILENT,
    fix: 'Listen to an event that this host emits.',
    severity: change?.effect === 'removed' || (isTypo && !change) ? 'error' : 'warning',
    copes: (probes) => probes.some((other) => listened.includes(other)) || isBehindTestOf(use, probes),
  });
}

export default {
  id: 'api/events-emitted',
  title: 'The host emits every event that the plugin listens to',
  explanation: `Cordis takes a listener for any name, so one for a removed or misspelt event is silently never called. Those
are errors, as is listening to a session log type such as \`turn/end\`. Another unknown name in one of the host's areas is a
warning. Listening to both an old name and its successor is no finding, and neither are the events of plugins.`,
  run(plugin, { host }) {
    const emitters = [plugin, ...plugin.companions].map(({ hostHalf }) => hostHalf);
    const own = emitters
      .flatMap((half) => eventCalls(half, /^(emit|parallel|serial|bail|waterfall)$/))
      .map(({ event }) => event);
    const listeners = eventCalls(plugin.hostHalf, /^(on|once)$/);
    const listened = listeners.map(({ event }) => event);
    return listeners.flatMap(({ event, use }) =>
      own.includes(event) ? [] : judgeListener(event, use, listened, host),
    );
  },
} satisfies StaticCheck;
