// Behind `npm start`, `npm test` and `npm run bench`: takes a fresh clone to a running command.
// It starts on Node 20 with nothing installed, so it and launcher/ are plain JavaScript with no dependencies.
import { ensureBrowser } from './launcher/browser.js';
import { ensureBuilt, ensureDependencies, npm } from './launcher/checkout.js';
import { Exit, fail, forwardSignals, run } from './launcher/child.js';
import { isNodeRecentEnough, rerunOnToolchain } from './launcher/node-toolchain.js';
import { dshKit, projectPath, root } from './launcher/paths.js';
import { withSetupLock } from './launcher/setup-lock.js';
import { start } from './launcher/start.js';

async function test(args) {
  // Once, here, so that the test workers do not all wait for it.
  await run([...dshKit, 'hosts', 'install'], { cwd: root, chatter: true });
  await ensureBrowser();
  await run([process.execPath, projectPath('node_modules/vitest/vitest.mjs'), 'run', ...args], { cwd: root });
}

function bench(args) {
  return run([process.execPath, projectPath('bench/run.ts'), ...args], { cwd: root });
}

function runScript([script, ...args]) {
  return run(npm('run', '--silent', script, '--', ...args), { cwd: root });
}

const commands = new Map(Object.entries({ start, test, bench, run: runScript }));

async function main([name, ...args]) {
  const command = commands.get(name);
  if (!command || (name === 'run' && args.length === 0)) {
    fail('Usage: node launcher.js start [plugin] [options] | test [filters] | bench [areas] | run <npm script>');
  }
  if (!isNodeRecentEnough(process.versions.node)) return rerunOnToolchain([name, ...args]);
  await withSetupLock(async () => {
    await ensureDependencies();
    await ensureBuilt();
  });
  return command(args);
}

forwardSignals();
try {
  await main(process.argv.slice(2));
} catch (thrown) {
  if (!(thrown instanceof Exit)) throw thrown;
  process.exitCode = thrown.code;
}
