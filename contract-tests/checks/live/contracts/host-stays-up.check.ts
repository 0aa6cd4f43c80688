import { gistOf } from '../evidence.ts';
import { defineLiveContract } from '../live-contract.ts';

const EXIT = {
  impact: 'DSH quits while it is in use, and running turns are lost.',
  fix: 'Catch every background promise and callback error, and never call process.exit.',
};

const HANG = {
  impact: 'DSH stops answering until the user restarts it.',
  fix: 'Let every listener and tool return. A waterfall listener must call next().',
};

export default defineLiveContract({
  id: 'host/stays-up',
  title: 'The host stays up and keeps answering',
  explanation: `From the end of the boot to the last unload, the host must neither exit nor leave a call or a turn unfinished past
the time limit, which \`--timeout\` sets.`,
  stage: 'ended',
  check({ failure }) {
    if (!failure) return [];
    const { summary, output, kind } = failure;
    return [
      {
        severity: 'error',
        message: summary,
        ...(kind === 'exited' ? EXIT : HANG),
        evidence: gistOf(output),
        trace: output,
      },
    ];
  },
});
