import { configSchema, definePlugin, OperationError, runInBackground, serveOperations } from 'dsh-plugin-kit/host';
import { api, type State } from './api.ts';
import { Config } from './config.ts';
import { Admission } from './host/admission.ts';
import { AutomaticChecks } from './host/automatic-checks.ts';
import type { Dsh } from './host/dsh.ts';
import { JournalFollower } from './host/follow-journal.ts';
import { findInstallation } from './host/installation.ts';
import { Updater } from './host/updater.ts';
import { describeState } from './host/view.ts';
import { causeOf } from './state/cause.ts';
import { isIdle } from './state/control.ts';
import { DEFAULT_SETTINGS } from './state/settings.ts';

export default definePlugin({
  name: 'ui-adaptive-update',
  Config: configSchema(Config),
  apply(ctx, { stateRoot, ...configured }) {
    const dsh = ctx as Dsh;
    const settings = { ...DEFAULT_SETTINGS, ...configured };
    const installation = findInstallation(stateRoot);
    const admission = new Admission(dsh, api.path);
    const follower = new JournalFollower(dsh, installation, admission);
    const updater = new Updater(dsh, installation, settings, follower);
    const automatic = new AutomaticChecks(installation.stateDir, settings.checkEveryMs, (signal) =>
      updater.check(signal),
    );

    if (installation.checkout !== undefined) {
      // At once, and with no service: a broken release may end the boot a moment from now.
      follower.refresh();
      ctx.effect(() => () => follower.close());
      runInBackground(ctx, (signal) => follower.follow(signal));
    }
    ctx.inject(['webServer'], (web) => {
      follower.refresh();
      runInBackground(web, (signal) => automatic.run(signal));
    });

    const state = (): Promise<State> => describeState({ installation, settings, updater, automatic, admission });

    async function stateAfter(action: () => unknown): Promise<State> {
      try {
        await action();
      } catch (error) {
        const { code, message } = causeOf(error);
        throw new OperationError(code, message, { status: 409 });
      }
      return state();
    }

    serveOperations(ctx, api, {
      state,
      async idle() {
        const activity = await admission.activity();
        return { idle: isIdle(activity), activity };
      },
      start: () => stateAfter(() => updater.start()),
      cancel: () => stateAfter(() => updater.cancel()),
      automatic: ({ enabled }) => stateAfter(() => automatic.setEnabled(enabled)),
    });
  },
});
