import type { Page } from 'playwright-core';
import { isRowRedrawn } from './host-ui.ts';
import type { Patience, Sighting } from './in-page/watch-screen.ts';

const FULL_PATIENCE: Patience = { frames: 120, limitMs: 20_000 };
/** Once one full wait has passed, the page has had its time. */
const SHORT_PATIENCE: Patience = { frames: 15, limitMs: 3000 };
const MAX_TEXT = 160;
const MAX_TEXTS = 3;

export interface LookOptions {
  /** Visible text that the element must hold, in any case. */
  text?: string | RegExp;
  /** How many elements must match. Default 1. */
  count?: number;
  /** The host shows it under the pointer, so it may be transparent. */
  onHover?: boolean;
}

/** One look at the DOM, as the report shows it. */
export interface DomEvidence {
  selector: string;
  /** The text that it had to show. */
  expected?: string;
  /** The look was taken while a reply was unfinished. */
  whileStreaming?: true;
  found: boolean;
  /** How many elements matched; on a miss, how many the selector gave. */
  count: number;
  /** What the first few of them show. */
  texts: string[];
}

/** Ends a checklist item at the first thing that it does not find. */
export class NotOnScreen extends Error {}

function patternOf(text: string | RegExp): string {
  return typeof text === 'string' ? text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&') : text.source;
}

function excerpt(text: string): string {
  const line = text.replaceAll(/\s+/g, ' ');
  return line.length > MAX_TEXT ? `${line.slice(0, MAX_TEXT)}…` : line;
}

/** The page as a user sees it. Each look is kept as evidence. */
export class Screen {
  readonly #page: Page;
  readonly #evidence: DomEvidence[] = [];
  #patience = FULL_PATIENCE;

  constructor(page: Page) {
    this.#page = page;
  }

  /** Waits for something to be visible, and says whether it came. */
  async look(selector: string, { text, count = 1, onHover = false }: LookOptions = {}): Promise<boolean> {
    const sought = { selector, pattern: text === undefined ? undefined : patternOf(text), count, onHover };
    const { found, texts }: Sighting = await this.#page.evaluate(
      (request) => dshKitScreen.look(request.sought, request.patience),
      { sought, patience: this.#patience },
    );
    const expected = text === undefined ? {} : { expected: String(text) };
    const shown = texts.filter(Boolean).slice(0, MAX_TEXTS).map(excerpt);
    this.#evidence.push({ selector, ...expected, found, count: texts.length, texts: shown });
    return found;
  }

  /** Like `look`, but a miss ends the item. */
  async see(selector: string, options?: LookOptions): Promise<void> {
    if (await this.look(selector, options)) return;
    this.#patience = SHORT_PATIENCE;
    throw new NotOnScreen();
  }

  /** Clicks through the DOM, so that a plugin's own welcome dialog is not in the way. False if there is no such element. */
  click(selector: string, index = 0): Promise<boolean> {
    return this.#page.evaluate((target) => dshKitScreen.click(target.selector, target.index), { selector, index });
  }

  unfold(selector: string): Promise<void> {
    return this.#page.evaluate((folds) => dshKitScreen.unfold(folds), selector);
  }

  settle(): Promise<void> {
    return this.#page.evaluate(() => dshKitScreen.settle());
  }

  labelsOf(selector: string): Promise<string[]> {
    return this.#page.evaluate((all) => Array.from(document.querySelectorAll(all), (one) => one.textContent), selector);
  }

  isRowRedrawn(toolName: string): Promise<boolean> {
    return this.#page.evaluate(isRowRedrawn, toolName);
  }

  /** The looks since the last call. */
  takeEvidence(): DomEvidence[] {
    return this.#evidence.splice(0);
  }
}
