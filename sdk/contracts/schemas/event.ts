import * as Type from 'typebox';
import { UserMessageSchema } from './message.ts';

const Seq = Type.Integer({ minimum: 0 });
const closed = { additionalProperties: false };

/**
 * The schema of {@link ReplaceOp}.
 *
 * @example
 * if (Check(ReplaceOpSchema, value)) use(value);
 */
export const ReplaceOpSchema = Type.Object({ op: Type.Literal('replace'), startSeq: Seq, endSeq: Seq }, closed);

/**
 * Replaces the surface nodes from `startSeq` to `endSeq`, inclusive and in surface order, which is not numeric.
 *
 * @example
 * const op: ReplaceOp = { op: 'replace', startSeq: 7, endSeq: 9 };
 */
export type ReplaceOp = Type.Static<typeof ReplaceOpSchema>;

/**
 * The schema of {@link LegacyReplaceOp}.
 *
 * @example
 * if (Check(LegacyReplaceOpSchema, value)) use(value);
 */
export const LegacyReplaceOpSchema = Type.Object({ op: Type.Literal('replace'), start: Seq, end: Seq }, closed);

/**
 * The spelling of a replace operation in formats 0 to 2.
 *
 * @example
 * const op: LegacyReplaceOp = { op: 'replace', start: 7, end: 9 };
 */
export type LegacyReplaceOp = Type.Static<typeof LegacyReplaceOpSchema>;

/**
 * The schema of {@link SurfaceOp}.
 *
 * @example
 * if (Check(SurfaceOpSchema, value)) use(value);
 */
export const SurfaceOpSchema = Type.Union([Type.Literal('append'), ReplaceOpSchema]);

/**
 * How a message joins the surface, which is the list of messages that the model sees.
 *
 * @example
 * const op: SurfaceOp = 'append';
 */
export type SurfaceOp = Type.Static<typeof SurfaceOpSchema>;

const envelope = { seq: Seq, time: Type.Integer(), ignorable: Type.Optional(Type.Literal(true)) };
const Citations = Type.Array(Seq, { uniqueItems: true });

/**
 * The schema of {@link SessionEvent}.
 *
 * @example
 * if (Check(SessionEventSchema, value)) use(value);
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

/**
 * The envelope of every event, in the terms of format 4. The set of types is open.
 *
 * @example
 * const event: SessionEvent = { type: 'turn/start', seq: 0, time: 1700000000000, data: { turn: 1 } };
 */
export type SessionEvent = Type.Static<typeof SessionEventSchema>;

/**
 * The schema of {@link PruneAudit}.
 *
 * @example
 * if (Check(PruneAuditSchema, value)) use(value);
 */
export const PruneAuditSchema = Type.Object(
  {
    shadowedRange: Type.Object({ start: Seq, end: Seq }, closed),
    shadowedSeqs: Type.Array(Seq, { minItems: 1, uniqueItems: true }),
    shadowedTokenCount: Type.Integer({ minimum: 0 }),
  },
  closed,
);

/**
 * The data of `compaction/prune`: which nodes the next event replaces, and what they cost. Alike in every format.
 *
 * @example
 * const audit: PruneAudit = { shadowedRange: { start: 7, end: 9 }, shadowedSeqs: [7, 9], shadowedTokenCount: 42 };
 */
export type PruneAudit = Type.Static<typeof PruneAuditSchema>;

/**
 * The schema of {@link AuditEvent}.
 *
 * @example
 * if (Check(AuditEventSchema, value)) use(value);
 */
export const AuditEventSchema = Type.Object(
  { ...envelope, type: Type.Literal('compaction/prune'), data: PruneAuditSchema },
  closed,
);

/**
 * The first of the two adjacent events of a replacement.
 *
 * @example
 * const price = (event: AuditEvent) => event.data.shadowedTokenCount;
 */
export type AuditEvent = Type.Static<typeof AuditEventSchema>;

/**
 * The schema of {@link CarrierEvent}.
 *
 * @example
 * if (Check(CarrierEventSchema, value)) use(value);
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

/**
 * The second event of a replacement. It takes the span's place, and cites the audit and every shadowed node.
 *
 * @example
 * const firstShadowed = (event: CarrierEvent) => event.surfaceOp.startSeq;
 */
export type CarrierEvent = Type.Static<typeof CarrierEventSchema>;
