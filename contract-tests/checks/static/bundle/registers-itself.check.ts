import { globalReferences } from '../../../surface/code/bindings.ts';
import { loaderMentions } from '../../../surface/code/client-bundle.ts';
import { callOf, memberOn } from '../../../surface/code/syntax.ts';
import { textOf } from '../../../surface/code/values.ts';
import { clientModuleId } from '../../../surface/specifier.ts';
import type { ClientHalf } from '../analysis/client-half.ts';
import { type Place, placeAt, placeOf } from '../analysis/place.ts';
import { isBehindFormatTest, severityOfThrow } from '../imports/certainty.ts';
import { finding, NO_PAGE, type StaticCheck } from '../static-check.ts';

const WRAP =
  'Build it as CommonJS inside `window.__ModuleLoader__.load({ id, factory(require) { … } })`, as `dsh-kit build` does.';

type Problem = [place: Place, message: string, fix: string];

function scriptProblem({ file, registrations }: ClientHalf): Problem | undefined {
  if (file.syntaxError) {
    return [placeAt(file, file.syntaxError.offset), `${file.path} does not parse: ${file.syntaxError.message}.`, WRAP];
  }
  if (file.hasModuleSyntax) {
    const statement = file.program.body.find(({ type }) => /^(Import|Export)/.test(type));
    return [
      placeAt(file, statement?.start ?? 0),
      `${file.path} is an ES module, but the page runs it as a classic script.`,
      WRAP,
    ];
  }
  if (registrations.length > 0 || loaderMentions(file).length > 0) return undefined;
  return [placeAt(file, 0), `${file.path} never calls \`window.__ModuleLoader__.load\`.`, WRAP];
}

function registrationProblem({ main, registrations, plugin }: ClientHalf, name: string): Problem | undefined {
  if (!main) return undefined;
  const id = textOf(main.id);
  const idsAreKnown = registrations.every((registration) => textOf(registration.id) !== undefined);
  if ((idsAreKnown && clientModuleId(id ?? '') !== name) || (!main.id && !main.open)) {
    const message = `The bundle registers as ${JSON.stringify(id) ?? 'nothing'}, but the page waits for "${name}".`;
    return [placeOf(main.id?.node ?? main.call), message, `Set \`id\` to "${name}".`];
  }
  if (!main.factory && !main.open) return [placeOf(main.call), 'The registration has no `factory`.', WRAP];
  if (!plugin?.invalid && !main.returnsNothing) return undefined;
  return [placeOf(main.call), 'The factory returns no plugin.', 'Return an object with `apply`, or `module.exports`.'];
}

/** Globals of Node that a bundle made for Node, or wrapped without its `module`, still expects. */
function missingGlobal({ file, main }: ClientHalf): Problem | undefined {
  const factory = main?.factory?.node;
  for (const name of ['module', 'exports', 'require', 'process']) {
    const node = globalReferences(file.program, name).find(
      (use) =>
        (memberOn(use) ?? callOf(use)) && severityOfThrow(use, [factory]) === 'error' && !isBehindFormatTest(use),
    );
    const fix = name === 'process' ? 'Have the bundler replace `process.env.NODE_ENV`.' : WRAP;
    if (node) return [placeOf(node), `The bundle uses \`${name}\`, which the page does not define.`, fix];
  }
  return undefined;
}

export default {
  id: 'bundle/registers-itself',
  title: 'The client bundle is a script that registers a plugin under the package name',
  explanation: `The page loads a client half as a classic script, which must call \`window.__ModuleLoader__.load({ id, factory })\`
with the package's name as \`id\`. The factory gets \`require\` and returns the plugin. A plain ES module, another id or a
factory without \`apply\` takes the whole page down.`,
  run({ clientHalf, name }) {
    const problem =
      clientHalf && (scriptProblem(clientHalf) ?? registrationProblem(clientHalf, name) ?? missingGlobal(clientHalf));
    if (!problem) return [];
    const [place, message, fix] = problem;
    return [finding('error', place, { message, impact: NO_PAGE, fix })];
  },
} satisfies StaticCheck;
