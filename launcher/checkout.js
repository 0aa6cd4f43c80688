// Brings node_modules and dist up to date, and does nothing when they are.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, fail, say } from './child.js';
import { projectPath, root, toolchainPath } from './paths.js';

const sourceFolders = ['sdk', 'contract-tests', 'scripts'];
const buildSettings = ['package.json', 'package-lock.json', 'tsup.config.ts', 'tsconfig.json', 'tsconfig.build.json'];
const buildOutputs = ['dist/contract-tests/cli/main.entry.js', 'dist/types'];

export function npm(...args) {
  if (process.platform !== 'win32') return ['npm', ...args];
  // npm.cmd needs a shell, which would read the arguments again.
  return [process.execPath, join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js'), ...args];
}

/** Runs npm unless `stamp` shows that it has already succeeded on these inputs. */
async function runOncePer(inputs, stamp, activity, args) {
  const digest = createHash('sha256').update(inputs).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  say(`${activity}.`);
  rmSync(stamp, { force: true });
  const code = await attempt(npm(...args), { cwd: root, chatter: true });
  if (code === undefined) fail('npm was not found. Install it, or add it to PATH.');
  if (code !== 0) fail(`${activity} failed; the reason is above.`);
  writeFileSync(stamp, digest);
}

export function ensureDependencies() {
  const inputs = `${process.platform} ${process.arch} ${readFileSync(projectPath('package-lock.json'), 'utf8')}`;
  // No dependency needs its install script, and `prepare` would build what is built next.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  return runOncePer(inputs, projectPath('node_modules/.launcher-stamp'), 'Installing dependencies', args);
}

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !/^(\.|node_modules$|test-support$)|\.test\./.test(name))
    .flatMap((entry) => (entry.isDirectory() ? sourcesIn(join(folder, entry.name)) : [join(folder, entry.name)]));
}

export function ensureBuilt() {
  const stamp = toolchainPath('build-stamp');
  if (!buildOutputs.every((output) => existsSync(projectPath(output)))) rmSync(stamp, { force: true });
  const sources = sourceFolders.flatMap((folder) => sourcesIn(projectPath(folder)));
  const files = [...sources, ...buildSettings.map((file) => projectPath(file))];
  // Every name with its time, because the newest time alone would miss a deleted file.
  const inputs = files.map((file) => `${file} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`).join('\n');
  return runOncePer(inputs, stamp, 'Building the kit', ['run', '--silent', 'build']);
}
