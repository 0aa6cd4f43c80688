import { defineLiveContract } from '../live-contract.ts';

export default defineLiveContract({
  id: 'route/released-on-unload',
  title: 'Routes are released on unload',
  explanation: `\`webServer.register\` does not tie a route to the plugin. Unless its disposer goes through \`ctx.effect\`, the
old handler keeps answering after a disable, and the next enable throws "duplicate route". A disposer returned from a plain
\`function apply\` is dropped, because Cordis calls such a function with \`new\`.`,
  stage: 'toggled',
  check({ hung, leaks }) {
    if (hung) return { skipped: 'The unload did not end.' };
    return leaks
      .filter(({ kind }) => kind === 'route')
      .map(({ label, site }) => ({
        severity: 'error',
        message: `The route (${label}) is still registered after the plugin was disabled.`,
        impact: 'The old code keeps answering, and the plugin cannot be enabled again until DSH restarts.',
        fix: 'Write ctx.effect(() => ctx.webServer.register(…)). A disposer returned from a plain "function apply" is ignored.',
        trace: site,
      }));
  },
});
