import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import { clientModuleId } from '../../surface/specifier.ts';
import { clientBundlePath } from '../static/analysis/client-half.ts';
import { textIn } from '../static/analysis/packed-text.ts';
import type { Registration } from './in-page/watch-client.ts';

const FRAME = /(https?:\/\/[^\s()]+):(\d+):(\d+)/g;

interface Frame {
  url: string;
  line: number;
}

function framesIn(text: string): Frame[] {
  return Array.from(text.matchAll(FRAME), ([, url = '', line]) => ({ url, line: Number(line) }));
}

/** How many lines of a bundle come before it registers itself. */
function linesBeforeRegistration(plugin: PackedPlugin): number {
  const text = textIn(plugin.files, clientBundlePath(plugin.manifest) ?? '') ?? '';
  const call = /__ModuleLoader__\W{0,4}\s*\??\.\s*load\s*\(/.exec(text);
  return call ? text.slice(0, call.index + call[0].length).split('\n').length - 1 : 0;
}

/**
 * Tells one plugin's frames in a page's stack from all others. 0.1.0-rc.8 serves each client half as a script of its
 * own. Newer hosts join them, so a half reaches from where it registered itself to where the next one did.
 */
export class PluginFrames {
  readonly #installedPath: string;
  readonly #ownScript: string;
  readonly #part: { url: string; firstLine: number; nextLine: number } | undefined;

  constructor(plugin: PackedPlugin, registrations: Registration[]) {
    this.#installedPath = `/dsh/profiles/web/node_modules/${plugin.name}/${clientBundlePath(plugin.manifest)}`;
    this.#ownScript = `/plugins/${plugin.name}/client.js`;
    const calls = registrations.flatMap(({ id, stack }) =>
      framesIn(stack)
        .slice(0, 1)
        .map((at) => ({ id, ...at })),
    );
    const own = calls.find(({ id }) => clientModuleId(id) === plugin.name);
    if (!own) return;
    const later = calls.filter(({ url, line }) => url === own.url && line > own.line).map(({ line }) => line);
    const firstLine = own.line - linesBeforeRegistration(plugin);
    this.#part = { url: own.url, firstLine, nextLine: Math.min(...later) };
  }

  /** The line of the plugin's bundle that a frame is in, if it is the plugin's. */
  #lineOf({ url, line }: Frame): number | undefined {
    if (url.split('?', 1)[0]?.endsWith(this.#ownScript)) return line;
    const part = this.#part;
    return url === part?.url && line >= part.firstLine && line < part.nextLine ? line - part.firstLine + 1 : undefined;
  }

  isIn(stack: string): boolean {
    return framesIn(stack).some((frame) => this.#lineOf(frame) !== undefined);
  }

  /** True if the plugin made the call itself, and not the host on its behalf. */
  isCaller(stack: string): boolean {
    const [innermost] = framesIn(stack);
    return innermost !== undefined && this.#lineOf(innermost) !== undefined;
  }

  /** Rewrites the plugin's frames to the installed file, which is how the live contracts find a file and line. */
  asInstalled(stack: string): string {
    return stack.replaceAll(FRAME, (frame, url: string, line: string, column: string) => {
      const own = this.#lineOf({ url, line: Number(line) });
      return own === undefined ? frame : `${this.#installedPath}:${own}:${column}`;
    });
  }
}
