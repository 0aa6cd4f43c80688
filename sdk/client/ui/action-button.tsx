import { type ReactElement, type ReactNode, useState } from 'react';
import { reportFault } from '../report-fault.ts';
import { Icon, type IconName, Tooltip } from './primitives.ts';
import { useStyles } from './use-styles.ts';

// Newer hosts define the two variables that have fallbacks here, to square their buttons and scale them with the text.
const CSS = `
.dsh-kit-action{display:inline-flex;flex:none;align-items:center;justify-content:center;padding:6px;border:none;
width:calc(28px + var(--dsh-content-font-delta,0px));aspect-ratio:1;border-radius:var(--dsw-radius-sm,50%);
background:none;color:var(--dsw-alias-label-tertiary);cursor:pointer}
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
}

/**
 * An icon button that looks and behaves like the host's Copy and Branch.
 *
 * @example
 * <ActionButton label="Regenerate" icon="Refresh" onClick={regenerate} unavailable={busy ? 'Still running' : undefined} />
 */
export function ActionButton({ label, icon, onClick, unavailable }: Props): ReactNode {
  useStyles(CSS);
  const [pending, setPending] = useState(false);
  const disabled = pending || unavailable !== undefined;

  async function run(): Promise<void> {
    setPending(true);
    try {
      await onClick();
    } catch (error) {
      reportFault(`The action "${label}" failed`, error);
    }
    setPending(false);
  }

  return (
    <Tooltip label={unavailable ?? label} side="bottom">
      <button
        type="button"
        className="dsh-kit-action"
        aria-label={label}
        aria-description={unavailable}
        aria-disabled={disabled || undefined}
        onClick={disabled ? undefined : () => void run()}
      >
        {typeof icon === 'string' ? <Icon name={icon} /> : icon}
      </button>
    </Tooltip>
  );
}
