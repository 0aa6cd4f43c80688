import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { errorMessage } from '../../contracts/error-message.ts';
import { useStrings } from '../strings.ts';
import { Button } from './primitives.ts';
import { useReturnFocus } from './use-return-focus.ts';
import { useStyles } from './use-styles.ts';

const CSS = `
.dsh-kit-editor{display:flex;flex-direction:column;gap:10px;padding:12px 12px 10px 16px;border-radius:22px;
border:1px solid var(--dsw-alias-border-l2);background:var(--dsw-specific-input-major);color:var(--dsw-alias-label-primary)}
.dsh-kit-editor:focus-within{border-color:var(--dsw-alias-state-business-primary)}
.dsh-kit-editor>textarea{field-sizing:content;width:100%;min-height:48px;max-height:50vh;padding:0;border:none;outline:none;
resize:none;background:none;color:inherit;font:inherit;font-size:16px;line-height:24px}
.dsh-kit-editor>footer{display:flex;align-items:center;justify-content:flex-end;gap:8px}
.dsh-kit-editor>footer>span{flex:1;font-size:13px;line-height:20px;color:var(--dsw-alias-label-tertiary);overflow-wrap:anywhere}
.dsh-kit-editor>footer>[role=alert]{color:var(--dsw-alias-state-error-primary)}`;

const STRINGS = { en: { save: 'Save', cancel: 'Cancel' }, zh: { save: '保存', cancel: '取消' } };

/** Safari ends a composition before the key that ended it arrives, and marks that key only with this code. */
const IME_KEY_CODE = 229;

interface Props {
  /** The accessible name of the text box. */
  label: string;
  initialText: string;
  /** Default: Save. */
  submitLabel?: string;
  /** A few words beside the buttons. */
  hint?: ReactNode;
  /** If it rejects, the editor shows the message and keeps the text. Closing the editor is up to the caller. */
  onSubmit: (text: string) => unknown;
  onCancel: () => void;
  /** Gets the text as it is typed. The chat unmounts its rows when the user looks elsewhere, so keep a draft here. */
  onChange?: (text: string) => void;
  /** Drawn between the text and the buttons. */
  children?: ReactNode;
}

/**
 * An inline editor for a message. Enter submits, Shift+Enter breaks the line and Escape cancels, except while an input
 * method is composing. Blank text cannot be submitted; other text is never trimmed. When it closes, focus goes back to
 * the button that opened it.
 *
 * @example
 * <MessageEditor label="Edit message" initialText={message.text} onSubmit={save} onCancel={close} />
 */
export function MessageEditor(props: Props): ReactNode {
  const { label, submitLabel, hint, onSubmit, onCancel, onChange, children } = props;
  useStyles(CSS);
  useReturnFocus();
  const strings = useStrings(STRINGS);
  const box = useRef<HTMLTextAreaElement>(null);
  const [initialText] = useState(props.initialText);
  const [text, setText] = useState(initialText);
  const [pending, setPending] = useState(false);
  const [failure, setFailure] = useState<string>();
  const canSubmit = !pending && text.trim() !== '';

  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, []);

  async function submit(): Promise<void> {
    if (!canSubmit) return;
    // The buttons are about to be disabled, and would drop the focus.
    box.current?.focus();
    setPending(true);
    setFailure(undefined);
    try {
      await onSubmit(text);
    } catch (error) {
      setFailure(errorMessage(error));
    }
    setPending(false);
  }

  function type(typed: string): void {
    const exact = withLineEndingsOf(initialText, typed);
    setText(exact);
    onChange?.(exact);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE) return;
    const submits = event.key === 'Enter' && !event.shiftKey && event.target === box.current;
    if (!submits && event.key !== 'Escape') return;
    // The host has its own uses for both keys.
    event.preventDefault();
    event.stopPropagation();
    if (submits) void submit();
    else if (!pending) onCancel();
  }

  return (
    <div className="dsh-kit-editor" onKeyDown={onKeyDown}>
      <textarea
        ref={box}
        aria-label={label}
        // For browsers without field-sizing.
        rows={text.split('\n').length}
        defaultValue={initialText}
        readOnly={pending}
        onChange={(event) => type(event.target.value)}
      />
      {children}
      <footer>
        {failure === undefined && <span>{hint}</span>}
        {failure !== undefined && <span role="alert">{failure}</span>}
        <Button variant="outline" size="sm" disabled={pending} onClick={onCancel}>
          {strings.cancel}
        </Button>
        <Button variant="primary" size="sm" disabled={!canSubmit} onClick={() => void submit()}>
          {submitLabel ?? strings.save}
        </Button>
      </footer>
    </div>
  );
}

/** A text box turns every CRLF into LF. */
function withLineEndingsOf(original: string, edited: string): string {
  const onlyCrlf = original.includes('\r\n') && !/(?<!\r)\n/.test(original);
  return onlyCrlf ? edited.replaceAll('\n', '\r\n') : edited;
}
