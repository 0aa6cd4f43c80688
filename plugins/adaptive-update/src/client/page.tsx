import { Button, useStrings, useStyles } from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import type { Check } from '../api.ts';
import { AdaptationIcon } from './icon.tsx';
import { CauseNotice, Notice } from './notice.tsx';
import { strings } from './strings.ts';
import { css } from './styles.ts';
import { UpdateCard } from './update-card.tsx';
import { isRunning, useUpdater } from './use-updater.ts';

const HOUR_MS = 3_600_000;

function LastCheck({ check: { at, result, cause } }: { check: Check }): ReactNode {
  const text = useStrings(strings);
  return (
    <p className="au-quiet" title={cause?.message}>
      {text.lastCheck(new Date(at).toLocaleString(text.locale))} {cause ? text.causes[cause.code] : text.checks[result]}
    </p>
  );
}

export function Page(): ReactNode {
  useStyles(css);
  const text = useStrings(strings);
  const { state, unreachable, refusal, busy, start, cancel, setAutomatic } = useUpdater();
  const running = isRunning(state);

  return (
    <section className="au-page" aria-label={text.title}>
      <h2>
        <AdaptationIcon size={20} />
        {text.title}
      </h2>
      <p className="au-quiet">{text.intro}</p>
      {state && (
        <div className="au-row">
          <Button variant="primary" disabled={busy || running || state.blocker !== undefined} onClick={start}>
            {text.start}
          </Button>
          <button
            type="button"
            role="switch"
            className="au-capsule"
            aria-checked={state.automatic}
            disabled={busy}
            onClick={() => setAutomatic(!state.automatic)}
          >
            {text.automatic(Number((state.checkEveryMs / HOUR_MS).toPrecision(3)))}
          </button>
        </div>
      )}
      {state?.automatic && state.lastCheck && <LastCheck check={state.lastCheck} />}
      {state?.blocker && <CauseNotice cause={state.blocker} />}
      {refusal && !state?.blocker && <Notice title={text.refused} detail={refusal} />}
      {unreachable && !running && <Notice title={text.unreachable} detail={unreachable} />}
      {state?.update && (
        <UpdateCard update={state.update} restarting={running && unreachable !== undefined} onCancel={cancel} />
      )}
    </section>
  );
}
