// No host checks this, but a model API refuses a call that its results do not follow, and a result without a call.
import { quote } from '../json.ts';
import type { LogState } from './log-state.ts';
import type { OpenCalls, SurfaceNode } from './surface.ts';

function isAnswer(node: SurfaceNode, open: OpenCalls | undefined): open is OpenCalls {
  return node.result !== undefined && open !== undefined && open.ids.has(node.result.callId);
}

function openCallsAfter(node: SurfaceNode, open: OpenCalls | undefined): OpenCalls | undefined {
  if (isAnswer(node, open)) return open.unanswered > 1 ? { ids: open.ids, unanswered: open.unanswered - 1 } : undefined;
  if (node.result || !node.isSpoken) return open;
  return node.calls && { ids: node.calls, unanswered: node.calls.size };
}

function problemBefore(node: SurfaceNode, open: OpenCalls | undefined): string | undefined {
  if (node.result) {
    return isAnswer(node, open)
      ? undefined
      : `The result at seq ${node.seq} does not follow its call ${quote(node.result.callId)}.`;
  }
  if (!open || !node.isSpoken) return undefined;
  return `The message at seq ${node.seq} comes before every call of ${quote([...open.ids])} has its result.`;
}

function isSame(left: OpenCalls | undefined, right: OpenCalls | undefined): boolean {
  return left?.ids === right?.ids && left?.unanswered === right?.unanswered;
}

/** Judges the edges that a new node changes. A later replacement can mend a break, so the findings are held. */
export function checkPairing(log: LogState, inserted: SurfaceNode, shadowed: readonly SurfaceNode[]): void {
  if (log.standing.size > 0) for (const old of shadowed) log.hold(`pair ${old.seq}`, undefined);

  let formerlyOpen = shadowed.at(-1)?.openCalls;
  for (let node: SurfaceNode | undefined = inserted; node; node = node.next) {
    const open = node.previous?.openCalls;
    if (node !== inserted) {
      if (isSame(open, formerlyOpen)) return;
      formerlyOpen = node.openCalls;
    }
    const problem = problemBefore(node, open);
    if (problem !== undefined) log.hold(`pair ${node.seq}`, log.finding('surface/tool-pairing', problem, 'model'));
    else if (node !== inserted) log.hold(`pair ${node.seq}`, undefined);
    log.journal.assign(node, 'openCalls', openCallsAfter(node, open));
  }

  if (formerlyOpen && !inserted.next && !inserted.openCalls && log.toolCalls.size > 0) {
    const message = 'The replacement shadows a tool call that is still running, so its result will have no call.';
    log.hold(`pair ${inserted.seq}`, log.finding('surface/tool-pairing', message, 'model'));
  }
}
