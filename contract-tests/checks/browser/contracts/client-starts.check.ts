import type { LiveFinding } from '../../live/live-contract.ts';
import { backedBy, withoutClient, type BrowserContract } from '../browser-contract.ts';

const SILENT = "The app starts, but the plugin's UI is missing, and nothing says why.";

export default {
  id: 'client/starts',
  title: 'Every part of the client half starts',
  explanation: `A throw inside a nested \`ctx.inject\` or \`ctx.plugin\` leaves the app running and is silent. \`defineClient\`
runs \`apply\` that way on purpose, so this is where its failures show. The state of each fiber is read from the page's own
Cordis tree. A nested fiber that waits for an optional service is no finding, unless the plugin has done nothing else.`,
  check(context) {
    const { client } = context.visit;
    if (!client) return withoutClient(context);
    const findings = client.failures.map((stack): LiveFinding => ({
      severity: 'error',
      message: 'The client half throws while it starts.',
      impact: SILENT,
      fix: 'Fix the error shown.',
      ...backedBy(stack, context.frames),
    }));
    if (client.awaited.length === 0 || client.effects > 0) return findings;
    const waiting: LiveFinding = {
      severity: 'warning',
      message: `The client half has done nothing, and waits for ${[...new Set(client.awaited)].join(', ')}.`,
      impact: SILENT,
      fix: 'Correct the name of the service. If another plugin provides it, add that one with --with.',
    };
    return [...findings, waiting];
  },
} satisfies BrowserContract;
