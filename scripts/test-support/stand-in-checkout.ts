import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';

interface LaunchOptions {
  env?: Record<string, string>;
  /** The first launcher believes that it runs on Node 20. */
  oldNode?: boolean;
  uid?: number;
}

function standInSource(name: string): string {
  const program = new URL('stand-in-program.js', import.meta.url).href;
  return `import { standIn } from '${program}';\nstandIn('${name}', process.argv.slice(2));\n`;
}

/** A fresh clone with the real launcher. Everything else is a stand-in, and nothing else is on its PATH. */
export function createStandInCheckout() {
  const scratch = createScratch('launcher');
  const path = (inside: string): string => join(scratch.path, '克隆 clone', inside);
  const write = (inside: string, text: string): void => {
    mkdirSync(dirname(path(inside)), { recursive: true });
    writeFileSync(path(inside), text, { mode: 0o755 });
  };

  for (const file of ['launcher.js', 'launcher', 'contract-tests/harness/browser/find-browser.ts']) {
    cpSync(kitPath(file), path(file), { recursive: true });
  }
  for (const file of ['package-lock.json', 'sdk/a.ts', 'scripts/b.ts', 'calls.log']) write(file, '');
  write('package.json', '{"type":"module"}');
  write('bin/dsh-kit.js', standInSource('dsh-kit'));
  write('bench/run.ts', standInSource('bench'));
  write('node_modules/vitest/vitest.mjs', standInSource('vitest'));
  for (const tool of ['npm', 'micromamba', 'apt-get']) {
    write(`tools/${tool}.js`, standInSource(tool));
    write(`tools/${tool}`, `#!/bin/sh\nexec "$REAL_NODE" "$0.js" "$@"\n`);
  }
  mkdirSync(path('tmp'));

  function launch(args: string[], { env, oldNode, uid = 1000 }: LaunchOptions = {}) {
    const age = oldNode ? "Object.defineProperty(process.versions, 'node', { value: '20.20.2' });" : '';
    const disguise = `data:text/javascript,process.getuid = () => ${uid}; ${age}`;
    return execa(process.execPath, ['--import', disguise, 'launcher.js', ...args], {
      cwd: path('.'),
      env: { PATH: path('tools'), TMPDIR: path('tmp'), CHECKOUT: path('.'), REAL_NODE: process.execPath, ...env },
      extendEnv: false,
      reject: false,
    });
  }

  /** The programs started since this was last called. */
  function takeCalls(): string[] {
    const calls = readFileSync(path('calls.log'), 'utf8').split('\n').slice(0, -1);
    write('calls.log', '');
    return calls;
  }

  return { path, write, launch, takeCalls, [Symbol.dispose]: () => scratch[Symbol.dispose]() };
}
