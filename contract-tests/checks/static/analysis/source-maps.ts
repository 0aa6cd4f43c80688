import { posix } from 'node:path';
import type { TraceMap } from '@jridgewell/trace-mapping';
import type { Place } from './place.ts';
import { textIn } from './packed-text.ts';

type Origin = Pick<Place, 'file' | 'line'>;

const MAP_COMMENT = '//# sourceMappingURL=';

/** Takes places in built files back to their source. A map that is missing or broken leaves a place as it is. */
export class SourceMaps {
  readonly #files: ReadonlyMap<string, Uint8Array>;
  readonly #maps = new Map<string, { map: TraceMap; folder: string } | undefined>();

  constructor(files: ReadonlyMap<string, Uint8Array>) {
    this.#files = files;
  }

  #textOfMap(file: string): { json: string; folder: string } | undefined {
    const text = textIn(this.#files, file) ?? '';
    const comment = text.lastIndexOf(MAP_COMMENT);
    const url = comment < 0 ? undefined : text.slice(comment + MAP_COMMENT.length).split(/\s/, 1)[0];
    if (url?.startsWith('data:')) {
      return { json: Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString(), folder: posix.dirname(file) };
    }
    const path = url ? posix.join(posix.dirname(file), decodeURIComponent(url)) : `${file}.map`;
    const json = textIn(this.#files, path);
    return json === undefined ? undefined : { json, folder: posix.dirname(path) };
  }

  async originOf({ file, line, column }: Place): Promise<Origin | undefined> {
    if (line === undefined || column === undefined) return undefined;
    const { TraceMap, originalPositionFor } = await import('@jridgewell/trace-mapping');
    try {
      if (!this.#maps.has(file)) {
        this.#maps.set(file, undefined);
        const found = this.#textOfMap(file);
        this.#maps.set(file, found && { map: new TraceMap(found.json), folder: found.folder });
      }
      const found = this.#maps.get(file);
      const origin = found && originalPositionFor(found.map, { line, column });
      return origin?.source ? { file: posix.join(found?.folder ?? '', origin.source), line: origin.line } : undefined;
    } catch {
      return undefined;
    }
  }
}
