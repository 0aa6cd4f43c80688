import { Button, Icon, Modal, useStrings, useStyles } from 'dsh-plugin-kit/client';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { Effects, Inspection, Later } from '../operations.ts';
import { strings } from './strings.ts';

const CSS = `
.resend-ask,.resend-ask [role=radiogroup]{display:flex;flex-direction:column;gap:8px;font-size:14px;line-height:22px;
color:var(--dsw-alias-label-primary)}
.resend-ask label{display:flex;gap:10px;padding:10px 12px;border:1px solid var(--dsw-alias-border-l2);border-radius:12px;cursor:pointer}
.resend-ask label:hover{background:var(--dsw-alias-interactive-bg-hover)}
.resend-ask label:has(:checked){border-color:var(--dsw-alias-label-primary)}
.resend-ask input{flex:none;margin:0;height:22px;accent-color:var(--dsw-alias-label-primary)}
.resend-ask small{display:block;font-size:13px;line-height:20px;color:var(--dsw-alias-label-tertiary)}
.resend-warning{display:flex;gap:8px;margin-top:4px;font-size:13px;line-height:20px;color:var(--dsw-alias-label-secondary)}
.resend-warning>svg{flex:none;margin-top:2px;color:var(--dsw-alias-state-warn-primary)}
.resend-warning ul{max-height:120px;margin:2px 0 0;padding:0;overflow-y:auto;list-style:none;overflow-wrap:anywhere;
font-family:var(--ds-font-family-code);font-size:12px}`;

export type Choice = Exclude<Later, 'ask'>;

interface Props {
  round: NonNullable<Inspection['round']>;
  close: (later?: Choice) => void;
}

export function ResendDialog({ round, close }: Props): ReactNode {
  useStyles(CSS);
  const text = useStrings(strings);
  const formId = useId();
  const isLast = round.laterRounds === 0;
  const [later, setLater] = useState<Choice>(isLast ? 'keep' : 'drop');

  function submit(event: FormEvent): void {
    event.preventDefault();
    close(later);
  }

  const choice = (value: Choice, detail: string): ReactNode => (
    <label>
      <input
        type="radio"
        name="later"
        checked={later === value}
        data-modal-autofocus={later === value || undefined}
        onChange={() => setLater(value)}
      />
      <span>
        {text[value]} <small>{detail}</small>
      </span>
    </label>
  );
  const footer = (
    <>
      <Button variant="outline" onClick={() => close()}>
        {text.cancel}
      </Button>
      <Button variant="primary" type="submit" form={formId} data-modal-autofocus={isLast || undefined}>
        {text.send}
      </Button>
    </>
  );
  return (
    <Modal open onClose={close} title={text.askTitle} closeLabel={text.close} footer={footer}>
      <form id={formId} className="resend-ask" onSubmit={submit}>
        {!isLast && (
          <div role="radiogroup" aria-label={text.laterRounds}>
            {choice('drop', text.dropDetail(round.laterRounds))}
            {choice('keep', text.keepDetail)}
          </div>
        )}
        {round.stopsTurn && <Warning>{text.stopsTurn}</Warning>}
        <LastingEffects {...round.effects[later]} />
      </form>
    </Modal>
  );
}

function LastingEffects({ changedFiles, ranCommands }: Effects): ReactNode {
  const text = useStrings(strings);
  return (
    <>
      {changedFiles.length > 0 && (
        <Warning>
          {text.changedFiles}
          <ul>
            {changedFiles.map((path) => (
              <li key={path}>{path}</li>
            ))}
          </ul>
        </Warning>
      )}
      {ranCommands && <Warning>{text.ranCommands}</Warning>}
    </>
  );
}

function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <div role="note" className="resend-warning">
      <Icon name="Warning" />
      <div>{children}</div>
    </div>
  );
}
