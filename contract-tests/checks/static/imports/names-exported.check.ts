import { NO_START, type StaticCheck } from '../static-check.ts';
import { isHostPackage, isInstalledWith } from './judge-package.ts';
import { judgeTakenNames } from './taken-names.ts';

export default {
  id: 'imports/names-exported',
  title: 'The host exports every name that is imported from it',
  explanation: `One missing name in an \`import\` statement keeps the whole module from loading. Names read from a namespace
or from \`require\` are checked too, unless the code tests for them first.`,
  run(plugin, { host }) {
    return plugin.hostHalf.requests.flatMap((request) => {
      const { target } = request;
      if (target.kind !== 'package' || !isHostPackage(target.name) || isInstalledWith(plugin, target.name)) return [];
      if (host.find('module', target.specifier).status !== 'present') return [];
      return judgeTakenNames(host, request, { kind: 'export', module: target.specifier, impact: NO_START });
    });
  },
} satisfies StaticCheck;
