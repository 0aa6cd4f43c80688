import { type FSWatcher, watch } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';

/** Hidden files, and what editors keep beside a file that is open. */
const NOT_SOURCE = /^[.#]|~$|\.(log|tgz|tmp|sw[a-p])$|^node_modules$/;

/**
 * Watches a plugin's folders one by one. A recursive watch would, on Linux, take a handle for everything in
 * node_modules, and a watch on a file ends when an editor saves by renaming.
 */
export class FolderWatcher implements Disposable {
  readonly #root: string;
  readonly #onChange: () => void;
  #watchers: FSWatcher[] = [];

  constructor(root: string, onChange: () => void) {
    this.#root = root;
    this.#onChange = onChange;
  }

  /** Call after each change, to follow new folders. `inputs` may lie outside the plugin; `output` is left out. */
  update(inputs: string[], output: string | undefined): void {
    const ignore = ['**/node_modules', ...(output ? [output] : [])];
    const own = globSync('**', { cwd: this.#root, onlyDirectories: true, ignore, followSymbolicLinks: false });
    const imported = inputs.map(dirname).filter((folder) => !folder.split(sep).includes('node_modules'));
    const folders = new Set([this.#root, ...own.map((folder) => resolve(this.#root, folder)), ...imported]);
    const skipped = output && join(this.#root, output);
    // All anew, since a folder that was replaced has the same path and a dead watch. The two sets overlap in time.
    const earlier = this.#watchers;
    this.#watchers = [...folders].flatMap((folder) => this.#watch(folder, skipped));
    for (const watcher of earlier) watcher.close();
  }

  [Symbol.dispose](): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #watch(folder: string, skipped: string | undefined): FSWatcher[] {
    try {
      const watcher = watch(folder, (_, name) => {
        if (name === null || !(NOT_SOURCE.test(name) || join(folder, name) === skipped)) this.#onChange();
      });
      // Windows reports the removal of a watched folder as an error.
      return [watcher.on('error', this.#onChange)];
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code === 'ENOENT') return [];
      throw thrown;
    }
  }
}
