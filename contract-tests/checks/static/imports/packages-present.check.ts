import { placeOf } from '../analysis/place.ts';
import { NO_START, type StaticCheck } from '../static-check.ts';
import { isBehindTestOf } from '../../../surface/code/guards.ts';
import { severityOfFailedRequest } from './certainty.ts';
import { judgePackage } from './judge-package.ts';

export default {
  id: 'imports/packages-present',
  title: 'Every package that the host half imports will be there',
  explanation: `An installed plugin can import its own \`dependencies\` and the host's packages, by the subpaths that this
host version exports. Peers are not installed, and unscoped \`cordis\` is not the host's \`@deepseek-ai/cordis\`. A library
that is found only because the host uses it too is a warning. So is an \`import()\` or \`require\` that may never run, and
one whose failure is caught is no finding.`,
  run(plugin, { host }) {
    const bodies = plugin.hostHalf.entries.map((entry) => entry.plugin.body?.node);
    return plugin.hostHalf.requests.flatMap((request) => {
      const { target, node } = request;
      const severity = target.kind === 'package' && severityOfFailedRequest(request, bodies);
      if (!severity || isBehindTestOf({ node }, [target.specifier])) return [];
      return judgePackage(plugin, host, {
        specifier: target.specifier,
        place: () => placeOf(node),
        severity,
        impact: severity === 'error' ? NO_START : 'The code throws if it gets here.',
        fix: 'Bundle it, or add it to `dependencies`.',
      });
    });
  },
} satisfies StaticCheck;
