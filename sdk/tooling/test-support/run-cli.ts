import { spawnSync } from 'node:child_process';
import { kitPath } from '../kit-paths.ts';

export function runCli(cwd: string, ...args: string[]) {
  return spawnSync(process.execPath, [kitPath('bin/dsh-kit.js'), ...args], { cwd, encoding: 'utf8' });
}
