import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { type CommandDefinition, examples, printJson } from '../command.ts';

async function explain(wanted: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const { allChecks } = await import('../../checks/all-checks.ts');
  const checks = allChecks.map(({ id, title, explanation }) => ({ id, title, explanation }));
  if (wanted === undefined) {
    if (json) return printJson({ ok: true, checks });
    const width = Math.max(...checks.map(({ id }) => id.length));
    process.stdout.write(checks.map(({ id, title }) => `${id.padEnd(width)}  ${title}\n`).join(''));
    return;
  }
  const check = checks.find(({ id }) => id === wanted);
  if (!check) {
    const { closest } = await import('fastest-levenshtein');
    const ids = checks.map(({ id }) => id);
    const nearest = ids.find((id) => id.includes(wanted)) ?? closest(wanted, ids);
    const fix = `Did you mean ${nearest}? Run "dsh-kit explain" to list them all.`;
    throw new KitError('usage', `There is no check ${JSON.stringify(wanted)}.`, fix);
  }
  if (json) return printJson({ ok: true, ...check });
  const waiver = `"dshKit": { "waive": { "${check.id}": "<why it does not apply>" } }`;
  process.stdout.write(
    `${check.id}: ${check.title}\n\n${check.explanation.trim()}\n\nTo waive it, in package.json:\n  ${waiver}\n`,
  );
}

export default {
  order: 120,
  register(program): void {
    program
      .command('explain')
      .description('explain a check, or list them all')
      .argument('[id]', 'the id of a check, as reports show it')
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', examples('explain', 'explain inject/services-exist'))
      .action(explain);
  },
} satisfies CommandDefinition;
