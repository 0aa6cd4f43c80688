import { gistOf } from '../evidence.ts';
import { defineLiveContract } from '../live-contract.ts';

export default defineLiveContract({
  id: 'host/no-unhandled-errors',
  title: 'Nothing is rejected or thrown unhandled',
  explanation: `DSH exits on the first unhandled rejection or uncaught exception, whichever plugin it comes from. The usual cause
is an async function called with no \`await\` from a timer or an event listener.`,
  stage: 'ended',
  check({ host }) {
    // The first one starts the shutdown, which may cause more.
    return host.journal.unhandled.slice(0, 1).map((text) => ({
      severity: 'error',
      message: 'An error reached the top of the host process with nothing to handle it.',
      impact: 'DSH quits while it is in use, and running turns are lost.',
      fix: 'Await the promise or give it a catch. The background work of dsh-plugin-kit/host is contained.',
      evidence: gistOf(text),
      trace: text,
    }));
  },
});
