export type { SessionFinding } from '../contracts/rules/finding.ts';
export {
  checkSession,
  type CheckSessionOptions,
  checkSessions,
  type SessionHost,
  type SessionReport,
} from './check-session.ts';
export { type Transcript, type TranscriptEntry, readTranscript } from './transcript.ts';
export { findSessionLogs } from './find-logs.ts';
export { readSession, readSessionHeader } from './read-session.ts';
