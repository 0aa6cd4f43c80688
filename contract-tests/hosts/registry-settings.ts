// A host is installed in the cache, far from the user's project, and pnpm 11 ignores npm's environment variables.
// It reads ~/.npmrc and `pnpm_config_*` itself; this module brings it the rest.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const networkSetting = /^(registry|@[^:]+:registry|(https-|no)?proxy|strict-ssl|cafile)$/;

function projectNpmrc(dir: string): string {
  if (!existsSync(join(dir, 'package.json'))) return dirname(dir) === dir ? '' : projectNpmrc(dirname(dir));
  const path = join(dir, '.npmrc');
  return existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '';
}

function environmentLines(): string[] {
  return Object.entries(process.env).flatMap(([variable, value]) => {
    const key = /^npm_config_(.+)$/.exec(variable.toLowerCase())?.[1]?.replaceAll('_', '-');
    return key && value && networkSetting.test(key) ? [`${key}=${JSON.stringify(value)}`] : [];
  });
}

/** An .npmrc that may hold tokens: the current project's, then the environment, which wins as it does with npm. */
export function usersRegistrySettings(): string {
  return [projectNpmrc(process.cwd()), ...environmentLines(), ''].join('\n');
}
