export { Conversation, type ConversationHeader, type UnsentPrompt } from './conversation.ts';
export { type Entry, latestEdit, type Mark, type Stretch, type ToolRun } from './entry.ts';
export { type MarkId, parseMarkId } from './mark-id.ts';
export { type Round, roundsOf } from './rounds.ts';
