import type { Turn } from '../../harness/turn.ts';
import type { ModelOffer } from './checklist-session.ts';
import type { ClientState, Registration } from './in-page/watch-client.ts';
import type { PageResource } from './in-page/watch-resources.ts';
import type { DomEvidence } from './screen.ts';

/** An uncaught error, an unhandled rejection or a call of `console.error`. */
export interface PageError {
  /** With its stack, if it has one. */
  text: string;
  /** For `console.error`, the frame that called it. */
  loggedAt?: string;
  /** What the visit was doing, such as "showing Settings". */
  during: string;
}

/** What one checklist item saw, or why it did not look. */
export type Observation = { seen: boolean; evidence: DomEvidence[] } | { skipped: string };

export interface Screenshot {
  title: string;
  /** JPEG, in base64. */
  image: string;
}

/** What is in the page after one unload. */
export interface Remains {
  resources: PageResource[];
  rootEffects: { label: string; stack: string }[];
}

/** The client half was turned off, on and off. */
export interface Teardown {
  /** What Cordis caught. */
  errors: string[];
  /** After each unload that ended. */
  remains: Remains[];
}

/** All that was seen in one visit to a host's page. It holds facts only: the contracts judge them. */
export interface Visit {
  /** What the page shows in place of the app, if the app did not start. */
  startFailure?: string;
  /** What Cordis caught during a start that failed. Unlike the page's own message, it has the plugin's frames. */
  startErrors?: string[];
  /** Why the visit ended early, such as a page that no longer answers. */
  interruption?: string;
  errors: PageError[];
  registrations: Registration[];
  client?: ClientState | undefined;
  teardown?: Teardown;
  /** By check id. */
  observations: Record<string, Observation>;
  /** Whether Settings could be opened. */
  sawSettings: boolean;
  screenshots: Screenshot[];
  /** The checklist's session, and its turns. */
  sessionId?: string;
  turns: Turn[];
  offer?: ModelOffer | undefined;
}
