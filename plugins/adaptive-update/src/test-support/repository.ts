import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join, relative } from 'node:path';

/** File contents by path. `null` deletes. */
export type Files = Record<string, string | null>;

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (content === null) {
      rmSync(path, { recursive: true });
    } else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
}

/** Every file and link below a folder, byte for byte, apart from Git's own. */
export function readFiles(folder: string): Record<string, string> {
  const files: Record<string, string> = {};
  const visit = (path: string): void => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) files[relative(folder, path)] = `-> ${readlinkSync(path)}`;
    else if (stats.isFile()) files[relative(folder, path)] = readFileSync(path, 'latin1');
    else for (const name of readdirSync(path).filter((child) => child !== '.git')) visit(join(path, name));
  };
  visit(folder);
  return files;
}

export class Repository {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  static create(path: string, files: Files): Repository {
    mkdirSync(path, { recursive: true });
    const repository = new Repository(path);
    repository.git('init', '--quiet', '--initial-branch=master');
    repository.commit(files);
    return repository;
  }

  cloneTo(path: string): Repository {
    this.git('clone', '--quiet', '--origin=upstream', this.path, path);
    return new Repository(path);
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
    const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_OPTIONAL_LOCKS: '0' };
    return execFileSync('git', [...identity, ...args], {
      cwd: this.path,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();
  }

  commit(files: Files): string {
    writeFiles(this.path, files);
    this.git('add', '--all');
    this.git('commit', '--quiet', '--message', 'Change');
    return this.head;
  }

  get head(): string {
    return this.git('rev-parse', 'HEAD');
  }

  read(file: string): string {
    return readFileSync(join(this.path, file), 'utf8');
  }
}
