/** Something to find on the screen. */
export interface Sought {
  selector: string;
  /** The source of a pattern, matched without case against visible text. */
  pattern?: string | undefined;
  /** How many elements must match. */
  count: number;
  /** The host shows it under the pointer, so it may be transparent. */
  onHover: boolean;
}

/** How long to go on looking. Frames, unlike milliseconds, slow down with the machine. */
export interface Patience {
  /** Counted only while no request is waiting for an answer. */
  frames: number;
  limitMs: number;
}

export interface Sighting {
  found: boolean;
  /** The text or label of what matched; on a miss, of the elements that the selector gave. */
  texts: string[];
}

export interface ScreenProbe {
  look(sought: Sought, patience: Patience): Promise<Sighting>;
  /** Waits for a frame in which no recent request is unanswered. */
  settle(): Promise<void>;
  /** Clicks the matching element of that index, and says whether there was one. */
  click(selector: string, index: number): Promise<boolean>;
  /** Opens every fold that matches, and those that this reveals. */
  unfold(selector: string): Promise<void>;
}

declare global {
  // oxlint-disable-next-line no-var -- only a var is a property of globalThis
  var dshKitScreen: ScreenProbe;
}

/** Looks at the page from inside it, which takes one round trip for each wait and no polling interval. */
export function watchScreen(): void {
  /** An older request is taken for a long poll. */
  const RECENT_MS = 2000;
  const MAX_FOLD_DEPTH = 4;
  const requests = new Set<{ since: number }>();
  const send = window.fetch.bind(window);
  window.fetch = (...args) => {
    const request = { since: performance.now() };
    requests.add(request);
    return send(...args).finally(() => requests.delete(request));
  };

  // With no GPU, the blur behind a dialog costs more on each frame than all the rest of the page.
  const noBlur = new CSSStyleSheet();
  noBlur.replaceSync('* { backdrop-filter: none !important }');
  document.adoptedStyleSheets = [noBlur];

  const nextFrame = (): Promise<unknown> => new Promise((resolve) => requestAnimationFrame(resolve));
  const all = (selector: string): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(selector)];

  function isVisible(element: HTMLElement, onHover: boolean): boolean {
    if (getComputedStyle(element).display === 'contents') {
      return element.parentElement !== null && isVisible(element.parentElement, onHover);
    }
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: !onHover });
  }

  /** The innermost element that holds the text must itself be visible. */
  function shows(element: HTMLElement, pattern: RegExp, onHover: boolean): boolean {
    const holders = [...element.children].filter(
      (child): child is HTMLElement => child instanceof HTMLElement && pattern.test(child.textContent),
    );
    if (holders.length > 0) return holders.some((holder) => shows(holder, pattern, onHover));
    return isVisible(element, onHover) && pattern.test(element.innerText);
  }

  function glance({ selector, pattern, count, onHover }: Sought): Sighting {
    const candidates = all(selector);
    const matches = candidates.filter(
      (element) =>
        isVisible(element, onHover) && (pattern === undefined || shows(element, new RegExp(pattern, 'i'), onHover)),
    );
    const found = matches.length >= count;
    const textOf = (element: HTMLElement): string =>
      isVisible(element, onHover) ? element.innerText.trim() || (element.ariaLabel ?? '') : '(hidden)';
    return { found, texts: (found ? matches : candidates).map(textOf) };
  }

  async function settle(): Promise<void> {
    const limit = performance.now() + RECENT_MS;
    const isBusy = (): boolean => [...requests].some(({ since }) => performance.now() - since < RECENT_MS);
    for (let quiet = false; !quiet && performance.now() < limit;) {
      const wasBusy = isBusy();
      await nextFrame();
      quiet = !wasBusy && !isBusy();
    }
  }

  globalThis.dshKitScreen = {
    settle,

    async look(sought, { frames, limitMs }) {
      const limit = performance.now() + limitMs;
      let sighting = glance(sought);
      for (let left = frames; !sighting.found && left > 0 && performance.now() < limit;) {
        await nextFrame();
        if (requests.size === 0) left--;
        sighting = glance(sought);
      }
      return sighting;
    },

    async click(selector, index) {
      const element = all(selector)[index];
      element?.click();
      if (element) await settle();
      return element !== undefined;
    },

    async unfold(selector) {
      const clicked = new Set<HTMLElement>();
      for (let depth = 0; depth < MAX_FOLD_DEPTH; depth++) {
        const folds = all(selector).filter((fold) => !clicked.has(fold));
        if (folds.length === 0) return;
        for (const fold of folds) {
          clicked.add(fold);
          fold.click();
        }
        await settle();
      }
    },
  };
}
