import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { declaredWaivers, isReason } from '../../waivers.ts';
import { isMapping } from '../patch/read-patch.ts';
import { finding, type StaticCheck } from '../static-check.ts';

const TEXT = {
  impact: 'Nothing is waived.',
  fix: 'Write "waive": { "<check id>": "<why it does not apply>" }.',
};

export default {
  id: 'manifest/waivers-explained',
  title: 'Each waiver names one check and gives a reason',
  explanation: `\`dshKit.waive\` in package.json maps the id of a check to the reason for waiving it. A waived check is
reported as skipped, with that reason. There are no wildcards, and an entry without a reason waives nothing.`,
  aboutPublishing: true,
  run(plugin) {
    const { waive } = objectField(plugin.manifest, 'dshKit');
    if (waive !== undefined && !isMapping(waive)) {
      return [
        finding('warning', plugin.placeInManifest('dshKit', 'waive'), {
          message: '`dshKit.waive` is not an object.',
          ...TEXT,
        }),
      ];
    }
    return Object.entries(declaredWaivers(plugin.manifest))
      .filter(([id, reason]) => !isReason(reason) || !/^[\w-]+\/[\w-]+$/.test(id))
      .map(([id, reason]) =>
        finding('warning', plugin.placeInManifest('dshKit', 'waive', id), {
          message: `The waiver of \`${id}\` ${isReason(reason) ? 'does not name one check' : 'gives no reason'}.`,
          ...TEXT,
        }),
      );
  },
} satisfies StaticCheck;
