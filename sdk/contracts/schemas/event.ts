import * as Type from 'typebox';
import { UserMessageSchema } from './message.ts';

const Seq = Type.Integer({ minimum: 0 });
const closed = { additionalProperties: false };

/**
 * Replaces the surface nodes from `startSeq` to `endSeq`, inclusive and in surface order, which is not numeric.
 *
 * @example
 * const op: ReplaceOp = { op: 'replace', startSeq: 7, endSeq: 9 };
 */
export const ReplaceOpSchema = Type.Object({ op: Type.Literal('replace'), startSeq: Seq, endSeq: Seq }, closed);
/** A value of {@link ReplaceOpSchema}. */
export type ReplaceOp = Type.Static<typeof ReplaceOpSchema>;

/**
 * The spelling of a replace operation in formats 0 to 2.
 *
 * @example
 * const op: LegacyReplaceOp = { op: 'replace', start: 7, end: 9 };
 */
export const LegacyReplaceOpSchema = Type.Object({ op: Type.Literal('replace'), start: Seq, end: Seq }, closed);
/** A value of {@link LegacyReplaceOpSchema}. */
export type LegacyReplaceOp = Type.Static<typeof LegacyReplaceOpSchema>;

/**
 * How a message joins the surface, which is the list of messages that the model sees.
 *
 * @example
 * const op: SurfaceOp = 'append';
 */
export const SurfaceOpSchema = Type.Union([Type.Literal('append'), ReplaceOpSchema]);
/** A value of {@link SurfaceOpSchema}. */
export type SurfaceOp = Type.Static<typeof SurfaceOpSchema>;

const envelope = { seq: Seq, time: Type.Integer(), ignorable: Type.Optional(Type.Literal(true)) };
const Citations = Type.Array(Seq, { uniqueItems: true });

/**
 * The envelope of every event, in the terms of format 4. The set of types is open.
 *
 * @example
 * const event: SessionEvent = { type: 'turn/start', seq: 0, time: 1700000000000, data: { turn: 1 } };
 */
export const SessionEventSchema = Type.Object(
  {
    ...envelope,
    type: Type.String({ minLength: 1 }),
    data: Type.Unknown(),
    surfaceOp: Type.Optional(SurfaceOpSchema),
    sourceEventSeqs: Type.Optional(Citations),
  },
  closed,
);
/** A value of {@link SessionEventSchema}. */
export type SessionEvent = Type.Static<typeof SessionEventSchema>;

/**
 * The data of `compaction/prune`: which nodes the next event replaces, and what they cost. Alike in every format.
 *
 * @example
 * const audit: PruneAudit = { shadowedRange: { start: 7, end: 9 }, shadowedSeqs: [7, 9], shadowedTokenCount: 42 };
 */
export const PruneAuditSchema = Type.Object(
  {
    shadowedRange: Type.Object({ start: Seq, end: Seq }, closed),
    shadowedSeqs: Type.Array(Seq, { minItems: 1, uniqueItems: true }),
    shadowedTokenCount: Type.Integer({ minimum: 0 }),
  },
  closed,
);
/** A value of {@link PruneAuditSchema}. */
export type PruneAudit = Type.Static<typeof PruneAuditSchema>;

/**
 * The first of the two adjacent events of a replacement.
 *
 * @example
 * const price = (event: AuditEvent) => event.data.shadowedTokenCount;
 */
export const AuditEventSchema = Type.Object(
  { ...envelope, type: Type.Literal('compaction/prune'), data: PruneAuditSchema },
  closed,
);
/** A value of {@link AuditEventSchema}. */
export type AuditEvent = Type.Static<typeof AuditEventSchema>;

/**
 * The second event of a replacement. It takes the span's place, and cites the audit and every shadowed node.
 *
 * @example
 * const firstShadowed = (event: CarrierEvent) => event.surfaceOp.startSeq;
 */
export const CarrierEventSchema = Type.Object(
  {
    ...envelope,
    type: Type.Literal('user/message'),
    data: UserMessageSchema,
    surfaceOp: ReplaceOpSchema,
    sourceEventSeqs: Citations,
  },
  closed,
);
/** A value of {@link CarrierEventSchema}. */
export type CarrierEvent = Type.Static<typeof CarrierEventSchema>;
