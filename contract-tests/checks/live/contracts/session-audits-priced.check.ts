import type { LoggedEvent } from '../../../harness/driver/host-driver.ts';
import type { TestHost } from '../../../harness/test-host.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

interface MeterContext {
  tokenMeter: { estimateMessage(message: object): number };
}

interface SessionModule {
  deriveEventMessage(event: LoggedEvent): object | null;
}

const AUDIT_TYPES = new Set(['compaction/prune', 'compaction/summary']);
const WRONG_COUNT =
  'The context meter shows a wrong size, and compaction starts at the wrong time. An overprice can make the history unreadable.';

function priceOf(host: TestHost, events: LoggedEvent[]): Promise<number> {
  return host.evaluate(async (ctx: MeterContext, shadowed: LoggedEvent[], importFromHost) => {
    const session = await importFromHost<SessionModule>('@deepseek-ai/dsh-session');
    const messages = shadowed.flatMap((event) => session.deriveEventMessage(event) ?? []);
    return messages.reduce((sum: number, message) => sum + ctx.tokenMeter.estimateMessage(message), 0);
  }, events);
}

async function replacementFinding(
  host: TestHost,
  events: Map<number, LoggedEvent>,
  seq: number,
): Promise<LiveFinding | undefined> {
  const audit = events.get(seq - 1);
  // A missing audit is found by the session rules.
  if (!audit || !AUDIT_TYPES.has(audit.type)) return undefined;
  const { shadowedSeqs, shadowedTokenCount } = audit.data as { shadowedSeqs?: number[]; shadowedTokenCount?: number };
  const price = await priceOf(
    host,
    (shadowedSeqs ?? []).flatMap((shadowed) => events.get(shadowed) ?? []),
  );
  if (price === shadowedTokenCount) return undefined;
  return {
    severity: 'error',
    message: `The audit at seq ${audit.seq} prices its span at ${shadowedTokenCount} tokens; the host's meter says ${price}.`,
    impact: WRONG_COUNT,
    fix: 'Sum tokenMeter.estimateMessage over the shadowed messages, as dsh-plugin-kit/host does.',
  };
}

export default defineLiveContract({
  id: 'session/audits-priced',
  title: 'Each replacement is priced as the host prices it',
  explanation: `The host subtracts the \`shadowedTokenCount\` of a \`compaction/prune\` audit from its running total when the
next event replaces that span. It never checks the figure. Each replacement that the plugin wrote is priced again with the
host's own meter.`,
  stage: 'reloaded',
  async check({ host, sessions }) {
    const findings: LiveFinding[] = [];
    let replacements = 0;
    for (const { sessionId, history } of sessions) {
      const events = new Map(history.value?.map(({ event }) => [event.seq, event]));
      for (const { seq, site } of host.journal.writes.filter((write) => write.sessionId === sessionId)) {
        if (typeof events.get(seq)?.surfaceOp !== 'object') continue;
        replacements++;
        const finding = await replacementFinding(host, events, seq);
        if (finding) findings.push({ ...finding, trace: site });
      }
    }
    return replacements === 0
      ? { skipped: 'The plugin replaced nothing in a session that loads.' }
      : findings.slice(0, 1);
  },
});
