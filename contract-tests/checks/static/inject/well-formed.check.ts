import { placeOf } from '../analysis/place.ts';
import { finding, NO_PAGE, NO_START, type StaticCheck } from '../static-check.ts';

const MISTAKES = {
  'required-optional': {
    message:
      '`inject` is a `{ required, optional }` object, so Cordis waits for services named "required" and "optional".',
    fix: 'List the required services in an array. Reach optional ones with `ctx.inject([...], callback)` or `ctx.get(name)`.',
  },
  string: { message: '`inject` is a string, which Cordis cannot read.', fix: 'Put the name in an array.' },
};

export default {
  id: 'inject/well-formed',
  title: '`inject` is in a form that Cordis reads',
  explanation: `\`inject\` is an array of service names, or an object keyed by them. The \`{ required, optional }\` form of
Cordis 3 and Koishi is taken for two service names, and the plugin waits for them for ever.`,
  run({ hostHalf, clientHalf }) {
    const lists = [
      ...hostHalf.entries.map(({ plugin }) => ({ inject: plugin.inject, impact: NO_START })),
      ...(clientHalf?.plugin ? [{ inject: clientHalf.plugin.inject, impact: NO_PAGE }] : []),
      ...[...hostHalf.children, ...(clientHalf?.children ?? [])].map(({ inject }) => ({
        inject,
        impact: 'This part never starts.',
      })),
    ];
    return lists.flatMap(({ inject: { mistake }, impact }) =>
      mistake ? finding('error', placeOf(mistake.node), { ...MISTAKES[mistake.form], impact }) : [],
    );
  },
} satisfies StaticCheck;
