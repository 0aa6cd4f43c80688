/**
 * The newest session format that the kit knows. It reads every format from 0 up to this one.
 *
 * @example
 * const needsUpgrade = header.version < NEWEST_FORMAT;
 */
export const NEWEST_FORMAT = 4;

/**
 * Whether the kit has rules for a session format.
 *
 * @example
 * if (!isKnownFormat(session.header.version)) throw new Error('Update the plugin before it writes to this session.');
 */
export function isKnownFormat(version: unknown): version is number {
  return Number.isInteger(version) && (version as number) >= 0 && (version as number) <= NEWEST_FORMAT;
}

/** The first format with each feature. Rules name the feature, so that no bare format number needs explaining. */
export const SINCE = {
  always: 0,
  /** Streams move into `assistant/message`, and `isSeeded` replaces `seedLength`. */
  embeddedStreams: 2,
  /** The system prompt becomes surface node 0, and a replace operation says `startSeq` and `endSeq`. */
  systemHead: 3,
  /** Tool results get their own role, and plugin sources their own kind. */
  toolRole: 4,
} as const;
