import type { LiveFinding } from '../../live/live-contract.ts';
import { backedBy, type BrowserContract } from '../browser-contract.ts';

/** The host's own words for each way to fail, with the cause and the fix. The first match wins. */
const DIAGNOSES: [RegExp, cause: string, fix: string][] = [
  [
    /^SyntaxError[^]*loaded without registering/m,
    'the client bundle is not a valid classic script',
    'Bundle it as CommonJS inside window.__ModuleLoader__.load({ id, factory }), as "dsh-kit build" does. An ES module cannot load.',
  ],
  [
    /loaded without registering/,
    'the client bundle does not register under the package name',
    'Call window.__ModuleLoader__.load with the package name as its id.',
  ],
  [
    /missed the module table/,
    'the client bundle requires a module that the page does not provide',
    "Bundle that module in. Only React and the host's own client modules may stay external.",
  ],
  [
    /waiting for service/,
    'the client half waits for a service that the page does not have',
    'Correct the name in inject. For an optional service, use ctx.inject([name], …) inside apply.',
  ],
  [
    /failed to (apply|import) loader entry/,
    'the client half throws',
    'Fix the error shown. defineClient keeps such a fault from taking the app down.',
  ],
  [/still loading/, 'it never finishes loading', 'Let apply return at once, and do slow work in the background.'],
];

function diagnose(text: string): Pick<LiveFinding, 'message' | 'fix'> {
  const [, cause, fix] = DIAGNOSES.find(([words]) => words.test(text)) ?? [];
  return {
    message: `The web app does not start${cause ? `: ${cause}` : ''}.`,
    fix: fix ?? 'Look at what the plugin does to the page: its client half, its routes, and webServer.tapIndex.',
  };
}

export default {
  id: 'page/starts',
  title: 'The web app starts',
  explanation: `The host's page is opened in a real browser. One client half that does not load, throws in \`apply\` or waits
for an absent service replaces the whole app with "Failed to load plugins". A plugin with no client half can do as much
through a route, a patch or \`webServer.tapIndex\`, so every plugin is tested.`,
  check({ visit: { startFailure, startErrors = [], errors }, plugin, frames, companions }) {
    if (startFailure === undefined) return [];
    const words = new Set(startFailure.split(/[^\w@/.-]+/));
    const other = words.has(plugin.name) ? undefined : companions.find(({ name }) => words.has(name));
    if (other) return { skipped: `The page does not start because of ${other.name}. Test that plugin by itself.` };

    const shown = startFailure.replaceAll(/\s+/g, ' ').trim() || 'The page is blank.';
    const causes = [...startErrors.filter((stack) => frames.isIn(stack)), ...errors.map((error) => error.text)];
    // The screen mostly repeats the console.
    const text = (causes.length > 0 ? causes : [shown]).join('\n');
    return [{ severity: 'error', ...diagnose(text), impact: 'The whole UI is gone.', ...backedBy(text, frames) }];
  },
} satisfies BrowserContract;
