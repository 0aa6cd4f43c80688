import { join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SourceMaps } from '../checks/static/analysis/source-maps.ts';
import type { Build } from './read-build.ts';

const FRAME = /^\s+at /;
const RELOAD_QUERY = /\?reload=[\d.]+/g;
const POSITION = /^(.+):(\d+):(\d+)$/;
const BUNDLE_POSITION = /https?:\/\/[^/\s]+\/plugins\/(\S+?)\/client\.js[^\s:]*:(\d+):(\d+)/;

/** Where a plugin is installed and where it is written. */
export interface Places {
  name: string;
  installed: string;
  source: string;
}

/** Rewrites what a host and its pages say about one build, so that it points at the author's sources. */
export class SourcePositions {
  readonly #name: string;
  readonly #clientBundle: string;
  readonly #maps: SourceMaps;
  /** ES modules are named by URL, and CommonJS ones by path. */
  readonly #installed: string[];
  /** From the working folder, so that a terminal can open it. */
  readonly #source: string;

  constructor({ name, installed, source }: Places, { files, clientBundle = '' }: Build) {
    const way = relative('.', source);
    this.#name = name;
    this.#clientBundle = clientBundle;
    this.#maps = new SourceMaps(files);
    this.#installed = [`${pathToFileURL(installed).href}/`, installed + sep];
    this.#source = way === '' ? '' : way + sep;
  }

  /** Keeps only the plugin's stack frames. Node has already applied the source maps to them. */
  inHostText(text: string): string {
    const isOwn = (line: string): boolean =>
      this.#installed.some((prefix) => line.includes(prefix) && !line.includes(`${prefix}node_modules`));
    const lines = text.split('\n').filter((line) => !FRAME.test(line) || isOwn(line));
    return this.#installed
      .reduce((result, prefix) => result.replaceAll(prefix, () => this.#source), lines.join('\n'))
      .replaceAll(RELOAD_QUERY, '');
  }

  /** The same for an error of the page, which knows only the bundle. */
  async inPageText(text: string): Promise<string> {
    const lines: string[] = [];
    for (const line of text.split('\n')) {
      const [position = '', name, row, column] = BUNDLE_POSITION.exec(line) ?? [];
      const origin = name === this.#name && (await this.#originOf(this.#clientBundle, row, column));
      if (origin) lines.push(line.replace(position, () => origin));
      else if (!FRAME.test(line)) lines.push(line);
    }
    return lines.join('\n');
  }

  /** Such as "src/index.ts:7", for the frames that the probe notes. */
  async ofSite(site: string): Promise<string | undefined> {
    for (const frame of site.replaceAll(RELOAD_QUERY, '').split('\n')) {
      const prefix = this.#installed.find((candidate) => frame.startsWith(candidate));
      const [, file, row, column] = (prefix && POSITION.exec(frame.slice(prefix.length))) || [];
      const origin = file && (await this.#originOf(file.replaceAll(sep, '/'), row, column));
      if (origin) return origin;
    }
    return undefined;
  }

  /** Nothing for a library that is bundled in. */
  async #originOf(file: string, row: string | undefined, column: string | undefined): Promise<string | undefined> {
    const built = { file, line: Number(row), column: Number(column) - 1 };
    const { file: source, line } = (await this.#maps.originOf(built)) ?? built;
    return source.includes('node_modules/') ? undefined : `${join(this.#source, source)}:${line}`;
  }
}
