import type { Resource, ResourceKind } from '../../../harness/probe/protocol.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

const ON_OWN_CONTEXT = "Register it on the plugin's own ctx, or return its disposer from ctx.effect.";

const FIXES: Record<Exclude<ResourceKind, 'route'>, string> = {
  tool: ON_OWN_CONTEXT,
  effect: ON_OWN_CONTEXT,
  listener: "Remove it in the disposer of a ctx.effect. For a Cordis event, use ctx.on of the plugin's own ctx.",
  'page transform': 'Write ctx.effect(() => ctx.webServer.tapIndex(…)).',
  timer: 'Clear it in the disposer of a ctx.effect.',
  interval: 'Clear it in the disposer of a ctx.effect.',
  server: 'Close it in the disposer of a ctx.effect.',
  socket: 'Close it in the disposer of a ctx.effect.',
  watcher: 'Close it in the disposer of a ctx.effect.',
  worker: 'Terminate it in the disposer of a ctx.effect.',
  'child process': 'Kill it in the disposer of a ctx.effect.',
};

function impactOf({ atImport, expires }: Resource): string {
  if (atImport) return 'It is made once, at import, so it does not pile up; but it stays until DSH restarts.';
  if (expires) return 'It holds nothing open, but runs once more after the plugin is gone.';
  return 'It keeps running after the plugin is disabled, and each enable adds another.';
}

function findingsOf(leak: Resource): LiveFinding[] {
  if (leak.kind === 'route') return [];
  return [
    {
      severity: leak.atImport || leak.expires ? 'warning' : 'error',
      message: `The ${leak.kind} (${leak.label}) is still there after the plugin was disabled.`,
      impact: impactOf(leak),
      fix: leak.atImport ? `Move it into apply. ${FIXES[leak.kind]}` : FIXES[leak.kind],
      trace: leak.site,
    },
  ];
}

export default defineLiveContract({
  id: 'resource/released-on-unload',
  title: 'Nothing else is left behind on unload',
  explanation: `While the host runs, the kit notes each tool, listener, timer, server, socket, watcher, worker and child process
that the plugin's code makes, with the line that made it. After a disable, and again after an enable and a second disable,
none may be left. One that a module makes once at import is a warning, and so is a one-shot timer that was unref'd.`,
  stage: 'toggled',
  check: ({ hung, leaks }) => (hung ? { skipped: 'The unload did not end.' } : leaks.flatMap(findingsOf)),
});
