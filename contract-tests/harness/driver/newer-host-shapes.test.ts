// What the stand-in cannot show, because the host behind it is 0.1.0-rc.8. The inputs follow upstream's source.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { createScratch } from '../../../sdk/tooling/scratch.ts';
import { writeWhole } from '../../../sdk/tooling/write-whole.ts';
import { readRecording } from '../../recording/recording-files.ts';
import { readPage } from '../page-modules.ts';
import { readTurn } from '../turn.ts';
import { welcomeNoticePatch } from '../welcome-notice.ts';
import { describeLeftOut } from './gate-refusal.ts';
import type { HistoryEntry, LoggedEvent } from './host-driver.ts';
import { SessionFollower } from './session-follower.ts';
import type { StreamMux } from './stream-mux.ts';

test.for(['0.1.0-rc.8', '0.1.3-alpha.2', '0.1.5-rc.2', '0.1.7-rc.2'])('a turn of %s reads the same', (version) => {
  const events = readRecording(kitPath('fixtures', version)).scenarios.edit?.log?.slice(1) as LoggedEvent[];
  expect(readTurn(events.map((event) => ({ event })))).toMatchObject({
    outcome: 'completed',
    text: 'Done.',
    toolResults: [
      { name: 'read', isError: false, text: expect.stringContaining('wall: red') },
      { name: 'edit', meta: { diffs: [{ path: 'edit/paint.txt' }] } },
    ],
  });
});

test('the packed chunks of 0.1.2 are unpacked, and only new events of a snapshot are heard', async () => {
  const now = Date.now() + 60_000;
  const data = { turn: 1, step: 1, index: 0, dt: [1, 1], texts: ['a', 'b', 'c'] };
  const records = [
    { type: 'event', event: { type: 'turn/start', seq: 0, time: 1, data: {} } },
    { type: 'chunks', event: { type: 'chunkrow/text-chunks', seq: 1, time: now, data } },
  ];
  const snapshot = { type: 'snapshot', cursor: 3, hasMore: false, records };
  const open = (_endpoint: string, _args: object, onItem?: (item: object) => void) => {
    onItem?.(snapshot);
    return Promise.resolve(snapshot);
  };
  const heard: HistoryEntry[] = [];
  const listener = { onEvent: (_id: string, entry: HistoryEntry) => heard.push(entry), onApproval() {} };
  const follower = new SessionFollower({ open } as StreamMux, () => Promise.reject(new Error('One page.')), listener);

  await Promise.all([follower.follow('s'), follower.follow('s')]);
  expect(heard).toMatchObject(['a', 'b', 'c'].map((text) => ({ event: { data: { chunk: { text } } } })));
  expect((await follower.history('s')).map(({ event }) => event.seq)).toEqual([0, 1, 2, 3]);
});

test('addresses relative to the document are read from the root', async () => {
  const boot = JSON.stringify({ entries: [{ id: 'notes', url: 'plugins/??notes/client.js&rev=1' }] });
  const html = `<script src="plugins/??a/client.js&amp;rev=1"></script><script>globalThis["__DSH_BOOT__"] = ${boot}</script>
    <script src="./assets/index.js"></script><link href="/assets/a.css"><link href="https://cdn.invalid/b.css">`;
  expect(await readPage({ fetch: () => Promise.resolve(new Response(html)) })).toEqual({
    modules: [{ id: 'notes', url: '/plugins/??notes/client.js&rev=1' }],
    assets: ['/assets/index.js', '/assets/a.css'],
  });
});

test.for([
  [
    'dsh: disabling profile plugin row "a": Plugin b@1.0.0 is incompatible with dsh 0.2.1: requirements {"engines.dsh":"^9.0.0"}. More.',
    'The version gate of DSH 0.2.1 refuses b@1.0.0, which asks for {"engines.dsh":"^9.0.0"}.',
  ],
  ['dsh: skipping profile bundle "a": bad YAML', 'The host left a plugin out: skipping profile bundle "a": bad YAML'],
  ['dsh: skipping profile bundle "@deepseek-ai/dsh-extra": not for this platform', undefined],
])('a boot that prints %s', ([line, description]) => {
  expect(describeLeftOut(`${line}\r\ndsh web: http://127.0.0.1:1/\n`)).toBe(description);
});

test.for([
  ['ui-onboarding', []],
  ['ui-settings-general', [{ id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } }]],
] as const)('the welcome notice of a host that keeps it under %s', ([namespace, patch]) => {
  using folder = createScratch('notice');
  const part = (path: string) => join(folder.path, 'node_modules/@deepseek-ai', path);
  writeWhole(part('dsh-web-app/package.json'), '{}');
  writeWhole(
    part('dsh-client-ui-settings-models/lib/client.js'),
    `const WELCOME_NOTICE_SETTINGS_NAMESPACE = "${namespace}";\nconst WELCOME_NOTICE_VERSION = "2026-09-28.1";`,
  );
  expect(welcomeNoticePatch({ packageDir: part('dsh') })).toEqual(patch);
});
