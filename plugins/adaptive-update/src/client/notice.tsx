import { useStrings } from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import type { Cause } from '../state/cause.ts';
import { strings } from './strings.ts';

export function Notice({ title, detail }: { title: string; detail: string }): ReactNode {
  return (
    <div className="au-notice" role="alert">
      <strong>{title}</strong>
      <pre>{detail}</pre>
    </div>
  );
}

export function CauseNotice({ cause }: { cause: Cause }): ReactNode {
  return <Notice title={useStrings(strings).causes[cause.code]} detail={cause.message} />;
}
