// The questions of `create`. Only for a terminal: the prompts write escape codes.
import { isCancel, select, text } from '@clack/prompts';
import type { PackageManager } from '../../sdk/tooling/package-manager.ts';
import { packageNameFor, packageNameProblem } from '../../sdk/tooling/scaffold/package-name.ts';
import { listTemplates } from '../../sdk/tooling/scaffold/templates.ts';

export interface Answers {
  dir: string;
  name: string;
  template: string;
  manager: PackageManager;
}

/** Asks for whatever was not given. Returns undefined if the user cancels. */
export async function askForMissing(
  given: Partial<Answers>,
  defaults: Pick<Answers, 'template' | 'manager'>,
): Promise<Answers | undefined> {
  const dir = given.dir ?? (await text({ message: 'Folder', placeholder: 'my-plugin', defaultValue: 'my-plugin' }));
  if (isCancel(dir)) return undefined;

  const validate = (value = ''): string | undefined => packageNameProblem(value);
  const name = given.name ?? (await text({ message: 'Package name', initialValue: packageNameFor(dir), validate }));
  if (isCancel(name)) return undefined;

  const options = listTemplates().map((template) => ({ value: template.name, hint: template.description }));
  const template = given.template ?? (await select({ message: 'Template', options, initialValue: defaults.template }));
  if (isCancel(template)) return undefined;

  const managers = [{ value: 'npm' as const }, { value: 'pnpm' as const }];
  const manager =
    given.manager ?? (await select({ message: 'Package manager', options: managers, initialValue: defaults.manager }));
  return isCancel(manager) ? undefined : { dir, name, template, manager };
}
