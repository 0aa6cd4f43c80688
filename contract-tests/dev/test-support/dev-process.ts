import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { type Files, writeFiles } from '../../../sdk/tooling/test-support/plugin-folder.ts';

/** `dsh-kit dev` as an author runs it, read through its terminal. */
export function startDev(dir: string, args: string[] = [], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [kitPath('bin/dsh-kit.js'), 'dev', ...args], {
    cwd: dir,
    env: { ...process.env, NO_COLOR: '1', ...env },
  });
  const closed = once(child, 'close');
  let unread = '';
  let onOutput = () => {};
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      unread += text;
      onOutput();
    });
  }

  /** Everything that was printed since the last call, once it matches. */
  function read(pattern: RegExp) {
    return new Promise<string>((resolve, reject) => {
      const giveUp = () => reject(new Error(`dev did not print ${pattern}, but:\n${unread}`));
      const timer = setTimeout(giveUp, 120_000);
      void closed.then(giveUp);
      onOutput = () => {
        if (!pattern.test(unread)) return;
        clearTimeout(timer);
        onOutput = () => {};
        resolve(unread);
        unread = '';
      };
      onOutput();
    });
  }

  async function stop() {
    child.kill('SIGINT');
    return (await closed)[0];
  }

  return {
    read,
    save(files: Files, pattern: RegExp) {
      writeFiles(dir, files);
      return read(pattern);
    },
    stop,
    async [Symbol.asyncDispose]() {
      await stop();
    },
  };
}
