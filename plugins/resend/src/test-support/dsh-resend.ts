import type { Chat } from './chat.ts';

/** Writes as dsh-resend 0.2.0 does (its lib/index.js@b664085), but with stale seqs in the ids, as after a migration. */
export function writeAsDshResend(chat: Chat, change: { seqs: number[]; edit?: string; prompt?: string }) {
  return chat.host.evaluate(
    (ctx, { sessionId, seqs, edit, prompt }) => {
      const agent = ctx.agents.get(sessionId);
      const { session } = agent;
      const text = (...parts: string[]) => parts.map((part) => ({ type: 'text', text: part }));
      const range = { start: seqs[0], end: seqs.at(-1) };
      const nodes = ctx.tokenMeter.measure(session).nodes.filter(({ seq }: any) => seqs.includes(seq));
      const shadowedTokenCount = nodes.reduce((sum: number, { tokens }: any) => sum + tokens, 0);
      const audit = session.append('compaction/prune', {
        shadowedRange: range,
        shadowedSeqs: seqs,
        shadowedTokenCount,
      });
      const carrier = {
        id: `resend-marker-${edit ? 'edit-reply-900-' : ''}${900 + audit.seq}`,
        role: 'user',
        content: edit ? text('【heading】\n', edit) : text('（marker）'),
        source: { kind: 'model', provider: 'deepseek-official', model: 'deepseek-v4-flash' },
      };
      const intent = { surfaceOp: { op: 'replace', ...range }, sourceEventSeqs: [audit.seq, ...seqs] };
      const { seq } = session.append('user/message', carrier, intent);
      const source = { kind: 'user', rpcId: 'dsh-resend-m1' };
      if (prompt) agent.followup({ id: 'resend-m1-abcdef', role: 'user', content: text(prompt), source });
      return seq as number;
    },
    { sessionId: chat.session.id, ...change },
  );
}
