import type { LiveFinding } from '../../live/live-contract.ts';
import { backedBy, withoutClient, type BrowserContract } from '../browser-contract.ts';
import { errorIdentity } from '../error-identity.ts';
import type { PageResource, PageResourceKind } from '../in-page/watch-resources.ts';
import type { PluginFrames } from '../plugin-frames.ts';
import type { Remains } from '../visit.ts';

type Leak = Omit<PageResource, 'kind'> & { kind: PageResourceKind | 'effect' };

const FIXES: Record<Leak['kind'], string> = {
  interval: 'Clear it in the disposer of a ctx.effect.',
  timer: 'Clear it in the disposer of a ctx.effect.',
  listener: 'Remove it in the disposer of a ctx.effect.',
  observer: 'Disconnect it in the disposer of a ctx.effect.',
  connection: 'Close it in the disposer of a ctx.effect.',
  element: 'Remove it in the disposer of a ctx.effect.',
  style: 'Remove it in the disposer of a ctx.effect, or use useStyles.',
  effect: "Register it on the plugin's own ctx, not on ctx.root.",
};

const HUNG: LiveFinding = {
  severity: 'error',
  message: 'The unload of the client half did not end.',
  impact: 'The plugin can be neither turned off nor reloaded without reloading the page.',
  fix: 'Make every disposer return, and every promise that one returns settle.',
};

/** The plugin's leaks, grouped by the line that made them. */
function leaksIn(remains: Remains | undefined, frames: PluginFrames): Map<string, Leak[]> {
  const { resources = [], rootEffects = [] } = remains ?? {};
  const effects = rootEffects.filter(({ stack }) => frames.isIn(stack));
  const leaks: Leak[] = [
    ...resources.filter(({ stack }) => frames.isCaller(stack)),
    ...effects.map((effect): Leak => ({ ...effect, kind: 'effect', atImport: false })),
  ];
  const bySite = new Map<string, Leak[]>();
  for (const leak of leaks) {
    const site = `${leak.kind} ${leak.stack.split('\n').find((frame) => frames.isIn(frame))}`;
    const same = bySite.get(site) ?? [];
    same.push(leak);
    bySite.set(site, same);
  }
  return bySite;
}

function leakFindings([first, second]: Remains[], frames: PluginFrames): LiveFinding[] {
  const [afterOne, afterTwo] = [leaksIn(first, frames), leaksIn(second, frames)];
  return [...new Map([...afterTwo, ...afterOne])].flatMap(([site, [leak]]) => {
    if (!leak) return [];
    const pilesUp = (afterTwo.get(site)?.length ?? 0) > (afterOne.get(site)?.length ?? 0);
    // The host's own client packages each leave one sheet in the page.
    const isMadeOnce = leak.atImport || (leak.kind === 'style' && !pilesUp);
    return {
      severity: isMadeOnce ? 'warning' : 'error',
      message: `The ${leak.kind} (${leak.label}) is still in the page after the client half was unloaded.`,
      impact: isMadeOnce
        ? 'It is made once, so it does not pile up; but it stays until the page is reloaded.'
        : 'It stays after the plugin is turned off, until the page is reloaded.',
      fix: leak.atImport ? `Move it into apply. ${FIXES[leak.kind]}` : FIXES[leak.kind],
      trace: frames.asInstalled(leak.stack),
    };
  });
}

export default {
  id: 'client/released-on-unload',
  title: 'The client half unloads cleanly, and loads again',
  explanation: `A hot reload unloads a client half in the open page, and on newer hosts so does turning the plugin off. The kit
turns it off, on and off. Nothing may throw, and no interval, polling timer, observer, connection, element, style sheet,
listener on the window, document or body, or effect on the root context that it made may be left. What a module makes once at
import is a warning. A sheet that the loader credits to the plugin is the host's to remove.`,
  check(context) {
    const { visit, frames } = context;
    if (!visit.teardown) return withoutClient(context);
    const { errors, remains } = visit.teardown;
    const known = [...visit.errors.map(({ text }) => text), ...(visit.client?.failures ?? [])].map(errorIdentity);
    const fresh = new Map(errors.map((text) => [errorIdentity(text), text]));
    for (const identity of known) fresh.delete(identity);
    const thrown = Array.from(fresh.values(), (text): LiveFinding => ({
      severity: 'error',
      message: 'The client half throws when it is unloaded or loaded again.',
      impact: 'After a hot reload, or after turning it off and on, it is broken until the page is reloaded.',
      fix: 'Fix the error shown. Undo in a disposer whatever may only be registered once.',
      ...backedBy(text, frames),
    }));
    return [...thrown, ...(remains.length < 2 ? [HUNG] : leakFindings(remains, frames))];
  },
} satisfies BrowserContract;
