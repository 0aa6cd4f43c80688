import type { TestHost } from '../../harness/test-host.ts';

/** How V8 and Cordis word the use of something that is not there. Made-up input rarely causes these. */
export const MISSING_NAME = /is not a (function|constructor)|is not defined|without inject/;

/** The same, and the use of a value that is not there, which made-up input often causes. */
export const MISSING_VALUE = new RegExp(`${MISSING_NAME.source}|Cannot (read|set|destructure) propert|is not iterable`);

/** The stack of the error that a plugin's listener threw, if the host's text quotes one. */
export function listenerBehind(host: TestHost, text: string): string | undefined {
  const errors = [...host.journal.listenerErrors.values()];
  return errors.find(({ message }) => message !== '' && text.includes(message))?.trace;
}
