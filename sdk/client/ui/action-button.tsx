import { type MouseEvent, type ReactElement, type ReactNode, useState } from 'react';
import { reportFault } from '../report-fault.ts';
import { Icon, type IconName, Tooltip } from './primitives.ts';
import { useStyles } from './use-styles.ts';

// Newer hosts define the two variables that have fallbacks here, to square their buttons and scale them with the text.
const CSS = `
.dsh-kit-action{display:inline-flex;flex:none;align-items:center;justify-content:center;padding:6px;border:none;
width:calc(28px + var(--dsh-content-font-delta,0px));aspect-ratio:1;border-radius:var(--dsw-radius-sm,50%);
background:none;color:var(--dsw-alias-label-tertiary);cursor:pointer}
.dsh-kit-action[data-worded]{width:auto;height:calc(28px + var(--dsh-content-font-delta,0px));aspect-ratio:auto;gap:6px;
padding:0 10px 0 6px;border-radius:var(--dsw-radius-sm,14px);font:inherit;font-size:14px;white-space:nowrap}
.dsh-kit-action[aria-disabled]{cursor:default;opacity:.4}
.dsh-kit-action:not([aria-disabled]):hover{background:var(--dsw-alias-interactive-bg-hover);color:var(--dsw-alias-label-secondary)}`;

interface Props {
  /** The tooltip and the accessible name. */
  label: string;
  icon: IconName | ReactElement;
  /** While a promise that it returns is pending, the button takes no further click. */
  onClick: () => unknown;
  /** Why the action cannot be used now. The button stays focusable, and its tooltip says this. */
  unavailable?: string | undefined;
  /** Shows the label beside the icon. */
  worded?: boolean;
  /** Takes each click of a double click, as a pager's arrow should. */
  repeats?: boolean;
}

/**
 * An icon button that looks and behaves like the host's Copy and Branch.
 *
 * @example
 * <ActionButton label="Regenerate" icon="Refresh" onClick={regenerate} unavailable={busy ? 'Still running' : undefined} />
 */
export function ActionButton({ label, icon, onClick, unavailable, worded, repeats }: Props): ReactNode {
  useStyles(CSS);
  const [pending, setPending] = useState(false);
  const disabled = pending || unavailable !== undefined;

  async function run({ detail: clicks }: MouseEvent): Promise<void> {
    // By the second click, the first may have finished and put another row's button under the pointer.
    if (clicks > 1 && !repeats) return;
    setPending(true);
    try {
      await onClick();
    } catch (error) {
      reportFault(`The action "${label}" failed`, error);
    }
    setPending(false);
  }

  return (
    <Tooltip label={unavailable ?? label} side="bottom" disabled={worded && unavailable === undefined}>
      <button
        type="button"
        className="dsh-kit-action"
        data-worded={worded}
        aria-label={label}
        aria-description={unavailable}
        aria-disabled={disabled || undefined}
        onClick={disabled ? undefined : (event) => void run(event)}
      >
        {typeof icon === 'string' ? <Icon name={icon} /> : icon}
        {worded && label}
      </button>
    </Tooltip>
  );
}
