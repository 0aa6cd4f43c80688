import { type HostChange, REPORTED_IN_CARDS } from '../host-change.ts';

/** Names from Cordis 3 and early DSH that plugins still use, and the one addition in 0.1.1. */
export const before012: HostChange[] = [
  {
    since: '0.1.0-0',
    effect: 'removed',
    names: { service: ['httpServer'] },
    summary: 'The service `httpServer` is now `webServer`.',
    replacement: 'Inject `webServer`.',
    source: REPORTED_IN_CARDS,
  },
  {
    since: '0.1.0-0',
    effect: 'removed',
    names: { event: ['ready', 'dispose', 'fork'] },
    summary: 'Cordis 4 has no `ready`, `dispose` or `fork` event.',
    replacement: 'Start work in `apply`, and return its cleanup from `ctx.effect`.',
    source: 'src/events.ts of @deepseek-ai/cordis 4.0.1',
  },
  {
    since: '0.1.1-0',
    effect: 'added',
    names: { event: ['webserver/index-inject'] },
    summary: 'The web server gains the event `webserver/index-inject`.',
    replacement: 'Use `webServer.tapIndex` on older hosts.',
    source: 'the diff 141eb6f..b150a55',
  },
];
