import type { HostJournal } from './host-journal.ts';
import { HostProcess } from './host-process.ts';
import type { HostSetup } from './host-setup.ts';

/** Starts a process that loads its modules now, and runs one headless task when `start` is called. */
export function prepareHeadless(setup: HostSetup, journal: HostJournal, preload?: string[]): HostProcess {
  return new HostProcess(setup, journal, { profile: 'headless', args: ['Say hello.'], preload });
}
