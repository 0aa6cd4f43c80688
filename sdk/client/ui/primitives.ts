import { type ButtonHTMLAttributes, createElement, type ReactElement, type ReactNode } from 'react';
import { hostIcon, hostPrimitive } from '../host-seam.ts';

/**
 * One of the host's icons, without the size or weight that its export name carries.
 *
 * @example
 * const name: IconName = 'Refresh';
 */
export type IconName =
  | 'Api'
  | 'Branch'
  | 'Browse'
  | 'Check'
  | 'ChevronDown'
  | 'ChevronLeft'
  | 'ChevronRight'
  | 'ChevronUp'
  | 'Close'
  | 'Code'
  | 'Copy'
  | 'Data'
  | 'Download'
  | 'Edit'
  | 'Ellipsis'
  | 'Globe'
  | 'Link'
  | 'Loading'
  | 'Pause'
  | 'Play'
  | 'Plus'
  | 'Question'
  | 'Refresh'
  | 'Search'
  | 'Settings'
  | 'Share'
  | 'Sparkle'
  | 'Trash'
  | 'Warning';

/**
 * Draws a host icon under whichever name this host exports it, or nothing if it has none.
 *
 * @example
 * <Icon name="Refresh" size={14} />
 */
export function Icon({ name, size = 16 }: { name: IconName; size?: number }): ReactNode {
  const Glyph = hostIcon(name);
  return Glyph && createElement(Glyph, { size });
}

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'outline' | 'ghost';
  size?: 'md' | 'sm';
  icon?: ReactNode;
}

/**
 * The host's button.
 *
 * @example
 * <Button variant="primary" size="sm" onClick={save}>Save</Button>
 */
export function Button(props: ButtonProps): ReactNode {
  return createElement(hostPrimitive<ButtonProps>('Button'), props);
}

interface TooltipProps {
  label: string;
  side?: 'top' | 'right' | 'bottom';
  disabled?: boolean;
  /** One DOM element. */
  children: ReactElement;
}

/**
 * The host's tooltip.
 *
 * @example
 * <Tooltip label="Edited by you" side="bottom"><span>Edited</span></Tooltip>
 */
export function Tooltip(props: TooltipProps): ReactNode {
  return createElement(hostPrimitive<TooltipProps>('Tooltip'), props);
}

interface ModalProps {
  open: boolean;
  onClose: () => void;
  title: string;
  /** The accessible name of the close button. */
  closeLabel: string;
  description?: string;
  footer?: ReactNode;
  children?: ReactNode;
}

/**
 * The host's dialog.
 *
 * @example
 * <Modal open={asking} onClose={cancel} title="Replace?" closeLabel="Close" footer={<Button onClick={go}>OK</Button>} />
 */
export function Modal(props: ModalProps): ReactNode {
  // The second click of a double click on whatever opened the dialog lands on its mask.
  const onClose = (click?: { detail?: number }): void => {
    if ((click?.detail ?? 0) < 2) props.onClose();
  };
  return createElement(hostPrimitive<ModalProps>('Modal'), { ...props, onClose });
}
