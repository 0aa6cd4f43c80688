import type { ToolCallView, ToolResultView } from '../../../sdk/contracts/index.ts';

/** How many messages a driver asks for in one page of history. */
export const PAGE_MESSAGES = 1000;

/** An event in the spelling of the host that logged it. */
export interface LoggedEvent {
  type: string;
  seq: number;
  time: number;
  data: Record<string, unknown>;
  surfaceOp?: unknown;
  sourceEventSeqs?: number[];
}

/** An event as the host's client gets it. Only hosts that run presenters add a view. */
export interface HistoryEntry {
  event: LoggedEvent;
  view?: { for: 'call'; view: ToolCallView } | { for: 'result'; view: ToolResultView };
}

export type PromptPart =
  | { type: 'text'; text: string }
  | { type: 'image'; mediaType: string; data: string; name?: string };

export type ApprovalOutcome = 'allowed-once' | 'rejected';

export interface Approval {
  toolName: string;
  answer(outcome: ApprovalOutcome): Promise<void>;
}

export interface SessionSummary {
  sessionId: string;
  /** A subagent's session, which only its parent may prompt. */
  isChild: boolean;
}

/** The ways into one running host. */
export interface HostConnection {
  origin: string;
  loginHeaders: Record<string, string>;
  /** Runs a function, given as source text, on the host's root context. */
  evaluate: (source: string, argument: unknown) => Promise<unknown>;
}

/** What a driver hears from the host without asking. */
export interface DriverListener {
  onEvent(sessionId: string, entry: HistoryEntry): void;
  onApproval(sessionId: string, approval: Approval): void;
}

/**
 * The seam for talking to one generation of hosts as its own web client does. Calls reject with a `HostRefusal` when
 * the host answers with an error, and are bounded by the caller.
 */
export interface HostDriver {
  /** What a request must carry to count as logged in. */
  readonly loginHeaders: Record<string, string>;
  /** One call. A dotted name is put into this generation's name and envelope; one with a slash is sent as given. */
  rpc(method: string, payload: object): Promise<unknown>;
  createSession(workspace: string): Promise<string>;
  listSessions(): Promise<SessionSummary[]>;
  /** Makes a stored session live, and makes sure that its events reach the listener. */
  open(sessionId: string): Promise<void>;
  prompt(sessionId: string, content: PromptPart[]): Promise<void>;
  cancel(sessionId: string): Promise<void>;
  /** Every page, oldest first. */
  history(sessionId: string): Promise<HistoryEntry[]>;
  close(): void;
}
