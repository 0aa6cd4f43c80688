import { Button, useStrings } from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import type { UpdateView } from '../api.ts';
import { type StepName, STEPS } from '../state/steps.ts';
import { CauseNotice, Notice } from './notice.tsx';
import { strings } from './strings.ts';

const ORDER = Object.keys(STEPS) as StepName[];
const DIFF_CLASSES: Record<string, string> = { '+': 'au-added', '-': 'au-removed' };

function Progress({ update, restarting }: { update: UpdateView; restarting: boolean }): ReactNode {
  const text = useStrings(strings);
  const { step, stepStartedAt, waitingFor } = update;
  const seconds = Math.max(0, Math.round((Date.now() - stepStartedAt) / 1000));
  return (
    <>
      <progress aria-label={text.progress} max={ORDER.length - 1} value={ORDER.indexOf(step)} />
      <p role="status">
        {restarting ? text.restarting : text.steps[step]} <span className="au-quiet">{text.seconds(seconds)}</span>
      </p>
      {waitingFor && <p className="au-quiet">{text.waitingFor(waitingFor)}</p>}
    </>
  );
}

function PathList({ title, paths }: { title: string; paths: string[] }): ReactNode {
  if (paths.length === 0) return null;
  return (
    <div>
      <h4>{title}</h4>
      <ul aria-label={title}>
        {paths.map((path) => (
          <li key={path}>{path}</li>
        ))}
      </ul>
    </div>
  );
}

function AgentDiff({ diff }: { diff: string }): ReactNode {
  const text = useStrings(strings);
  if (diff === '') return null;
  return (
    <details open>
      <summary>{text.agentDiff}</summary>
      <pre className="au-diff" tabIndex={0}>
        {diff.split('\n').map((line, index) => (
          <span key={index} className={/^(\+\+\+|---) /.test(line) ? undefined : DIFF_CLASSES[line.charAt(0)]}>
            {line}
            {'\n'}
          </span>
        ))}
      </pre>
    </details>
  );
}

interface Props {
  update: UpdateView;
  /** DSH is not answering, as it should not while it is being replaced. */
  restarting: boolean;
  onCancel: () => void;
}

export function UpdateCard({ update, restarting, onCancel }: Props): ReactNode {
  const text = useStrings(strings);
  const { step, phase, outcome, cause, official, startedAt } = update;
  const ended = step === 'done' ? outcome : undefined;
  const pageIsStale = ended === 'updated' && update.stepStartedAt > performance.timeOrigin;

  return (
    <div className="au-card" data-outcome={ended}>
      <div className="au-row">
        <h3>{ended ? text.outcomes[ended] : text.phases[restarting ? 'cutover' : phase]}</h3>
        {update.cancellable && !restarting && (
          <Button variant="outline" size="sm" onClick={onCancel}>
            {text.cancel}
          </Button>
        )}
        {pageIsStale && (
          <Button variant="outline" size="sm" onClick={() => location.reload()}>
            {text.reload}
          </Button>
        )}
      </div>
      <p className="au-quiet">
        {new Date(startedAt).toLocaleString(text.locale)}
        {official && ` · ${text.official(official.slice(0, 10))}`}
      </p>
      {!ended && <Progress update={update} restarting={restarting} />}
      {cause && cause.code !== 'cancelled' && <CauseNotice cause={cause} />}
      {update.warnings.map((warning) => (
        <Notice key={warning} title={text.warning} detail={warning} />
      ))}
      <PathList title={text.conflicts} paths={update.conflicts} />
      <AgentDiff diff={update.agentDiff} />
      <PathList title={text.kept} paths={update.kept} />
    </div>
  );
}
