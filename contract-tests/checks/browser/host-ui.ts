// The seam for the host's web UI: everything that the browser checks know about its markup is here. A selector with
// alternatives lists 0.1.0-rc.8's first. The others are from source and have not been run:
// packages/client/ui-chat/src/client/chat/{TurnProcessNodeView,TurnTailNodeView,ChatGroupSeat}.tsx and
// packages/client/ui-conversation/src/client/skeleton/ContextMeter.tsx@eb0a43c.

const SETTINGS = '[role=dialog]:has([data-slot="settings.section"])';
const CLOSED = ':is([aria-expanded=false]:not([aria-haspopup]), details:not([open]) > summary)';
/** Newer hosts fold a finished turn, and the steps in it. */
const CLOSED_PROCESS = ':is([data-turn-process], [data-process-activity])[aria-expanded=false]';

export const UI = {
  userRow: '[data-chat-flow-kind=user]',
  assistantRow: '[data-chat-flow-kind=assistant-step]',
  toolRow: (callId: string): string => `[data-chat-call-id="${callId}"]`,
  diffCard: '[data-diff]',
  terminalCard: '[data-terminal]',
  /** Newer hosts show the duration on the turn's fold. */
  turnFooter: '[data-turn-tail], [data-turn-process]',
  turnEnd: '[data-turn-tail]',
  closedFolds: `:is([data-variant=think], [data-chat-call-id]) ${CLOSED}, ${CLOSED_PROCESS}`,
  meterButton: 'button[aria-label*="% of context"]',
  /** Newer hosts draw it in a portal. */
  meterPanel: '[role=dialog][aria-label*=context i]',

  viewTabs: '[data-slot="conversation.session.header"] [role=tab]',
  traceTabLabel: 'Trajectory',
  traceRow: (kind: 'user' | 'tool'): string => `[data-trajectory-row-key][data-kind=${kind}]`,
  traceRowOf: (callId: string): string => `[data-trajectory-row-key$="${callId}"]`,
  timelineSpan: '[data-timeline-span=tool]',
  stepBoundary: '[data-request-status]',
  detailTab: (tab: 'input' | 'output' | 'timing'): string => `#trajectory-detail-${tab}`,
  detailPanel: (tab: 'input' | 'output' | 'timing'): string =>
    `[role=tabpanel][aria-labelledby=trajectory-detail-${tab}]`,

  settingsButton: 'button:has([data-slot="settings.trigger"])',
  settings: SETTINGS,
  settingsSections: `${SETTINGS} nav button:not([data-slot="settings.section"] *)`,
  settingsTabs: `${SETTINGS} [role=tab]`,
  settingsClose: 'button:has([data-slot="settings.close"])',
} as const;

/** Runs in the page: whether a plugin draws this tool's row itself. The host has one entry under each of these keys. */
export function isRowRedrawn(toolName: string): boolean {
  const entries = (slot: string, key: string): number => dshKitClient.entriesFor(slot, key);
  return entries('tool.call.toolview', toolName) > 1 || entries('conversation.chat.node', 'tool-call') > 1;
}

/** Runs in the page. Navigation moved from the session list to the workspace UI. */
export function showSession(sessionId: string): void {
  const workspace = dshKitClient.service('uiWorkspace') as { openSession(id: string): void } | undefined;
  const sessions = dshKitClient.service('sessions') as { open?(id: string): void } | undefined;
  try {
    if (workspace) workspace.openSession(sessionId);
    else sessions?.open?.(sessionId);
  } catch {
    // The page does not list it, so no user could open it either.
  }
}
