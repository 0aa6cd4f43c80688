// The wire between the two halves. The client imports this file for its types only.
import { defineOperations } from 'dsh-plugin-kit/contracts';
import * as Type from 'typebox';

/** In UTF-16 code units. */
export const MAX_TEXT_LENGTH = 1_000_000;

const Id = Type.String({ minLength: 1, maxLength: 1024 });
const Seq = Type.Integer({ minimum: 0 });
const Count = Type.Integer({ minimum: 0 });

/** One of `messageId` and `seq` is needed. Given both, the id decides: it survives upgrades of the host. */
const target = { sessionId: Id, messageId: Type.Optional(Id), seq: Type.Optional(Seq) };
const Target = Type.Object(target);
export type Target = Type.Static<typeof Target>;

/**
 * What becomes of the rounds after the one that is sent again. `keep` by default. With `ask`, the call is refused as
 * `ask-first` if there are any, or if the round changed files.
 */
const Later = Type.Enum(['keep', 'drop', 'ask']);
export type Later = Type.Static<typeof Later>;

const resend = { ...target, later: Type.Optional(Later) };

/** Why an action is not possible. The operation itself is then refused with the same word as its error code. */
const Obstacle = Type.Enum(['in-progress', 'tool-call-reply', 'replaced', 'compacted', 'no-prompt', 'read-only']);
export type Obstacle = Type.Static<typeof Obstacle>;

/** What replacing some rounds does not undo. */
const Effects = Type.Object({ changedFiles: Type.Array(Type.String()), ranCommands: Type.Boolean() });
export type Effects = Type.Static<typeof Effects>;

const Inspection = Type.Object({
  /** The Markdown as it was typed, or of the reply as it now stands. */
  text: Type.String(),
  kind: Type.Enum(['user', 'assistant']),
  /** The model still sees this message, or its edit. */
  active: Type.Boolean(),
  messageId: Id,
  seq: Seq,
  edited: Type.Boolean(),
  cannotEdit: Type.Optional(Obstacle),
  cannotRegenerate: Type.Optional(Obstacle),
  /** Absent when the message belongs to no round that the model sees. */
  round: Type.Optional(
    Type.Object({
      promptId: Id,
      attachments: Count,
      /** It failed, was stopped or was cut short by a crash, so `retry` applies. */
      failed: Type.Boolean(),
      laterRounds: Count,
      /** A turn is running, which sending this round again would stop. */
      stopsTurn: Type.Boolean(),
      effects: Type.Object({ keep: Effects, drop: Effects }),
    }),
  ),
});
export type Inspection = Type.Static<typeof Inspection>;

/** A round by its prompt. Its rows lie from `seq` to just before `to`, which is absent while it runs. */
const roundRows = { messageId: Id, seq: Seq, to: Type.Optional(Seq) };

const Marks = Type.Object({
  /** The seq of the last replacement that this answer knows of, or 0. */
  upTo: Seq,
  /** Chat hides the rows whose seq is at least `from` and below `to`. Sorted, and without overlaps. */
  hidden: Type.Array(Type.Object({ from: Seq, to: Seq })),
  /** Replies that are shown with other text. */
  edits: Type.Array(Type.Object({ messageId: Id, seq: Seq, text: Type.String() })),
  /** Visible prompts that have earlier versions. `count` includes the visible one, which is the last. */
  versions: Type.Array(Type.Object({ ...roundRows, count: Count })),
  /** The rounds that `retry` applies to. */
  failed: Type.Array(Type.Object(roundRows)),
  /** A prompt that a crash or an early stop kept from the model. `retry` with its id sends it. */
  unsent: Type.Optional(Type.Object({ messageId: Id, text: Type.String() })),
  /** Every replacement made by this plugin or dsh-resend, oldest first. */
  markers: Type.Array(
    Type.Object({
      kind: Type.Enum(['regenerate', 'editReply', 'revertReply']),
      replacementSeq: Seq,
      shadowedSeqs: Type.Array(Seq),
      active: Type.Boolean(),
    }),
  ),
});
export type Marks = Type.Static<typeof Marks>;

const Version = Type.Object({
  /** The id of this version's prompt. */
  messageId: Id,
  prompt: Type.String(),
  attachments: Count,
  /** The text of its last reply, with any edit. Empty if it had none. */
  reply: Type.String(),
  failed: Type.Boolean(),
});
export type Version = Type.Static<typeof Version>;

/** `promptId` is the id that the prompt gets in the log when its turn starts. */
const Resent = Type.Object({ promptId: Id });
/** `changed` is false when the reply already had that text. */
const Edited = Type.Object({ changed: Type.Boolean() });

// Room for the longest text in JSON's longest escapes, and for each of the SDK's bounded waits in turn.
const change = { maxBodyBytes: 6 * MAX_TEXT_LENGTH + 65_536, timeoutMs: 120_000 };

export const resendApi = defineOperations({
  path: '/api/plugins/resend',
  version: 2,
  operations: {
    status: {
      readOnly: true,
      output: Type.Object({
        version: Type.Literal(2),
        /** `null` when the host's session package could not be loaded. */
        sessionFormatVersion: Type.Union([Count, Type.Null()]),
        runtimeValidated: Type.Boolean(),
        /** Why changes are refused, when `runtimeValidated` is false. */
        reason: Type.Optional(Type.String()),
      }),
    },
    inspect: { readOnly: true, input: Target, output: Inspection },
    marks: { readOnly: true, input: Type.Object({ sessionId: Id }), output: Marks },
    /** All versions of the target's round, oldest first. */
    versions: { readOnly: true, input: Target, output: Type.Array(Version) },

    /** Of an assistant reply: sends its round's prompt again. */
    regenerate: { ...change, input: Type.Object(resend), output: Resent },
    /** Of a user message: sends it again. */
    regenerateFromPrompt: { ...change, input: Type.Object(resend), output: Resent },
    /** Of a user message: sends it again with other text and the same attachments. */
    editAndResend: { ...change, input: Type.Object({ ...resend, text: Type.String() }), output: Resent },
    /** Of any message of a failed round, or of an unsent prompt. With no target: the last of either. */
    retry: { ...change, input: Type.Object(resend), output: Resent },
    /** Of an assistant reply: changes it in the model's context, with no request. */
    editReply: { ...change, input: Type.Object({ ...target, text: Type.String() }), output: Edited },
    revertReply: { ...change, input: Target, output: Edited },
    /** Of any version's message: makes a new session that holds the conversation as it stood with that version. */
    branch: { ...change, input: Target, output: Type.Object({ sessionId: Id }) },
  },
});
