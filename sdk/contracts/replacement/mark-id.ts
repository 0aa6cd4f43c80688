/** The version of the id format below. Ids are stored in users' logs, so every version must stay readable. */
const MARK_ID_VERSION = 1;

const LABEL = '[a-z][a-z0-9-]{0,63}';
const KIT_ID = new RegExp(`^dsh-kit\\.${MARK_ID_VERSION}\\.(${LABEL})\\.([0-9a-f-]{36})(?:\\.\\d+)?$`);
const DSH_RESEND_ID = /^resend-marker-(edit-reply-\d+-)?\d+$/;

/**
 * What the id of a carrier says about the change that wrote it.
 *
 * @example
 * const isEdit = (id: MarkId) => id.label === 'edit-reply';
 */
export interface MarkId {
  /** Shared by all carriers of one change. A prompt that the change queued has it as its message id. */
  changeId: string;
  /** The writer's word for the change. */
  label: string;
  /** Set where the id names the writer, and the message's source does not. */
  plugin?: string;
}

export function isLabel(label: unknown): boolean {
  return typeof label === 'string' && new RegExp(`^${LABEL}$`).test(label);
}

/** `part` counts the carriers of one change from 1. */
export function formatMarkId(label: string, changeId: string, part: number): string {
  return `dsh-kit.${MARK_ID_VERSION}.${label}.${changeId}${part === 1 ? '' : `.${part}`}`;
}

/**
 * Reads the message id of a carrier written by the SDK or by dsh-resend 0.2.0. Any other id gives `undefined`.
 *
 * @example
 * parseMarkId('dsh-kit.1.regenerate.7c9e6679-7425-40de-944b-e07fc1f90ae7')?.label; // 'regenerate'
 */
export function parseMarkId(messageId: string): MarkId | undefined {
  const [, label, changeId] = KIT_ID.exec(messageId) ?? [];
  if (label !== undefined && changeId !== undefined) return { changeId, label };

  // The numbers in these ids are seqs, which a migration leaves stale, so they are never read.
  const legacy = DSH_RESEND_ID.exec(messageId);
  if (legacy === null) return undefined;
  return { changeId: messageId, label: legacy[1] ? 'edit-reply' : 'regenerate', plugin: 'dsh-resend' };
}
