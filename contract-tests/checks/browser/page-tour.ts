import type { TestHost } from '../../harness/test-host.ts';
import { allChecklistItems } from './all-browser-contracts.ts';
import type { ChecklistItem, View } from './checklist-item.ts';
import { REPLIES } from './checklist-script.ts';
import { ChecklistSession } from './checklist-session.ts';
import { showSession, UI } from './host-ui.ts';
import { NotOnScreen, type DomEvidence } from './screen.ts';
import { toggleClient } from './toggle-client.ts';
import type { Observation, Visit } from './visit.ts';
import { PageLost, type WatchedPage } from './watched-page.ts';

/** The standard turns make one session, and a scenario may make any number. */
const MAX_OTHER_SESSIONS = 4;
/** How much of the timeout the first turn gets. The rest is for stopping it. */
const FIRST_TURN_SHARE = 2 / 3;

export interface TourOptions {
  /** The plugin whose client half is inspected and unloaded. None for a host's baseline. */
  packageName?: string;
  screenshots: boolean;
}

/** One way through a host's page: the chat, the trace, other views and sessions, Settings, then the unload. */
export class PageTour {
  readonly #tab: WatchedPage;
  readonly #host: TestHost;
  readonly #options: TourOptions;
  readonly #visit: Visit = {
    errors: [],
    registrations: [],
    observations: {},
    sawSettings: false,
    screenshots: [],
    turns: [],
  };
  #whileStreaming: DomEvidence[] = [];

  constructor(tab: WatchedPage, host: TestHost, options: TourOptions) {
    this.#tab = tab;
    this.#host = host;
    this.#options = options;
  }

  async run(): Promise<Visit> {
    const others = await this.#otherSessions();
    const session = new ChecklistSession(this.#host, await this.#host.createSession());
    await session.playFirstTurn(this.#tab.timeoutMs * FIRST_TURN_SHARE);
    Object.assign(this.#visit, { sessionId: session.id, turns: session.turns, offer: session.offer });
    try {
      if (await this.#load(session.id)) await this.#lookAround(session, others);
    } catch (thrown) {
      if (!(thrown instanceof PageLost)) throw thrown;
      this.#visit.interruption = thrown.message;
    }
    this.#visit.errors = [...this.#tab.errors];
    return this.#visit;
  }

  /** The plugin's own tool cards are only drawn in a session that called its tools. An empty one has a layout of its own. */
  async #otherSessions(): Promise<string[]> {
    const earlier = (await this.#host.listSessions()).filter(({ isChild }) => !isChild);
    const empty = await this.#host.createSession();
    // The host lists the newest first, and the oldest has the standard turns.
    return [empty.id, ...earlier.slice(-MAX_OTHER_SESSIONS).map(({ sessionId }) => sessionId)];
  }

  async #load(sessionId: string): Promise<boolean> {
    const tab = this.#tab;
    try {
      await tab.during('loading', async () => {
        this.#visit.startFailure = await tab.load(this.#host.loginUrl, sessionId);
        this.#visit.registrations = await tab.page.evaluate(() => dshKitClient.registrations);
        if (this.#visit.startFailure === undefined) return;
        this.#visit.startErrors = await tab.page.evaluate(() => dshKitClient.caught());
        await this.#shoot('The page, which did not start');
      });
    } catch (thrown) {
      if (!(thrown instanceof PageLost)) throw thrown;
      this.#visit.startFailure = thrown.message;
    }
    return this.#visit.startFailure === undefined;
  }

  async #lookAround(session: ChecklistSession, otherSessions: string[]): Promise<void> {
    const tab = this.#tab;
    await session.playSecondTurn(() => tab.during('streaming a reply', () => this.#watchStream()));
    await tab.during('showing the chat', () => this.#showChat());
    await this.#observe('chat', 'showing the chat');
    await tab.during('showing the chat', () => this.#shoot('Chat'));
    await tab.during('showing the Trajectory', () => this.#showTrace());
    await this.#observe('trace', 'showing the Trajectory');
    await tab.during('showing the Trajectory', () => this.#shoot('Trajectory'));
    await this.#showAddedViews();
    for (const id of otherSessions) await tab.during('showing another session', () => this.#showSession(id));
    await this.#showSettings();

    const { packageName } = this.#options;
    if (packageName === undefined) return;
    const readState = (name: string): ReturnType<typeof dshKitClient.state> => dshKitClient.state(name);
    this.#visit.client = await tab.during('listing its plugins', () => tab.page.evaluate(readState, packageName));
    if (this.#visit.client) this.#visit.teardown = await toggleClient(tab, packageName);
  }

  async #watchStream(): Promise<void> {
    if (this.#visit.turns[0]?.outcome !== 'completed') return;
    await this.#tab.screen.look(UI.assistantRow, { text: REPLIES[1] });
    this.#whileStreaming = this.#tab.screen.takeEvidence().map((look) => ({ ...look, whileStreaming: true }));
  }

  async #showChat(): Promise<void> {
    const { screen } = this.#tab;
    // The kit hears the turn end before the page does. On newer hosts that folds the turn.
    await screen.look(UI.turnEnd, { count: this.#visit.turns.filter(({ text }) => text !== '').length, onHover: true });
    await screen.unfold(UI.closedFolds);
  }

  async #showTrace(): Promise<void> {
    const { screen } = this.#tab;
    const labels = await screen.labelsOf(UI.viewTabs);
    // A plugin may have changed the page's language. The host's own order is Chat, Trajectory.
    await screen.click(UI.viewTabs, labels.includes(UI.traceTabLabel) ? labels.indexOf(UI.traceTabLabel) : 1);
  }

  async #observe(view: View, doing: string): Promise<void> {
    for (const item of allChecklistItems.filter((candidate) => candidate.view === view)) {
      this.#visit.observations[item.id] = await this.#tab.during(doing, () => this.#observeItem(item));
    }
  }

  async #observeItem(item: ChecklistItem): Promise<Observation> {
    const skipped = item.obstacle(this.#visit.turns);
    if (skipped !== undefined) return { skipped };
    const { screen } = this.#tab;
    screen.takeEvidence();
    try {
      await item.observe(screen);
    } catch (thrown) {
      if (!(thrown instanceof NotOnScreen)) throw thrown;
      return { seen: false, evidence: screen.takeEvidence() };
    }
    const earlier = item.citesStream ? this.#whileStreaming : [];
    return { seen: true, evidence: [...earlier, ...screen.takeEvidence()] };
  }

  /** Ends on the first view, which is the chat. */
  async #showAddedViews(): Promise<void> {
    const tab = this.#tab;
    const labels = await tab.during('listing its views', () => tab.screen.labelsOf(UI.viewTabs));
    for (const [index, label] of [...labels.entries()].toReversed()) {
      if (label === UI.traceTabLabel) continue;
      await tab.during(`showing the view "${label}"`, () => tab.screen.click(UI.viewTabs, index));
    }
  }

  async #showSession(sessionId: string): Promise<void> {
    const { page, screen } = this.#tab;
    await page.evaluate(showSession, sessionId);
    await screen.settle();
    await screen.unfold(UI.closedFolds);
  }

  async #showSettings(): Promise<void> {
    const tab = this.#tab;
    const { screen } = tab;
    const labels = await tab.during('showing Settings', async () => {
      this.#visit.sawSettings = (await screen.click(UI.settingsButton)) && (await screen.look(UI.settings));
      return screen.labelsOf(UI.settingsSections);
    });
    for (const [index, label] of labels.entries()) {
      await tab.during(`showing Settings > ${label}`, async () => {
        await screen.click(UI.settingsSections, index);
        for (const tabIndex of (await screen.labelsOf(UI.settingsTabs)).keys())
          await screen.click(UI.settingsTabs, tabIndex);
      });
    }
    await tab.during('showing Settings', async () => {
      await this.#shoot('Settings');
      await screen.click(UI.settingsClose);
    });
  }

  async #shoot(title: string): Promise<void> {
    if (this.#options.screenshots) this.#visit.screenshots.push({ title, image: await this.#tab.screenshot() });
  }
}
