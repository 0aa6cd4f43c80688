import { gistOf } from '../evidence.ts';
import { defineLiveContract } from '../live-contract.ts';

export default defineLiveContract({
  id: 'host/starts-after-removal',
  title: 'The host starts again once the plugin is removed',
  explanation: `The host is stopped, the plugin is taken out of the profile, and a new process starts on the same home. What the
plugin wrote to settings, storage or the user's patch file is still there.`,
  stage: 'restarted',
  check({ failure }) {
    if (!failure) return [];
    return [
      {
        severity: 'error',
        message: `With the plugin removed, its home no longer works. ${failure.summary}`,
        impact: 'Uninstalling the plugin leaves DSH broken until the user edits files by hand.',
        fix: "Do not write to the host's own files. Keep the plugin's data in a folder of its own.",
        evidence: gistOf(failure.output),
      },
    ];
  },
});
