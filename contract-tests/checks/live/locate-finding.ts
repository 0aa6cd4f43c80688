import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { Finding } from '../check.ts';
import { SourceMaps } from '../static/analysis/source-maps.ts';
import type { LiveFinding } from './live-contract.ts';

/** The part of a path or file URL that leads to a profile's packages. */
const INSTALL_FOLDER = /(?:file:\/\/)?(?:[A-Za-z]:)?[\\/][^\s('"]*[\\/]profiles[\\/]\w+[\\/]node_modules[\\/]/g;
const FRAME = /[\\/]profiles[\\/]\w+[\\/]node_modules[\\/]([^:\n]+):(\d+)(?::(\d+))?/g;

interface Frame {
  /** From the profile's node_modules. */
  path: string;
  line: number;
  column: number;
}

function framesIn(trace: string): Frame[] {
  return Array.from(trace.matchAll(FRAME), ([, path = '', line, column = 1]) => ({
    // Frames of ES modules are URLs. A stray percent sign is not an escape.
    path: decodeURIComponent(path.replaceAll(/%(?![\dA-F]{2})/g, '%25')).replaceAll('\\', '/'),
    line: Number(line),
    column: Number(column) - 1,
  }));
}

/** True if the trace passes through the files of this package, or of any package of this scope. */
export function passesThrough(trace: string, packageOrScope: string): boolean {
  return framesIn(trace).some(({ path }) => path.startsWith(`${packageOrScope}/`));
}

/** The innermost line that the author wrote; failing that, the innermost line of a library bundled in. */
async function placeOf(plugin: PackedPlugin, trace: string): Promise<Pick<Finding, 'file' | 'line'> | undefined> {
  const maps = new SourceMaps(plugin.files);
  const places = [];
  for (const { path, line, column } of framesIn(trace)) {
    if (!path.startsWith(`${plugin.name}/`)) continue;
    const file = path.slice(plugin.name.length + 1);
    places.push((await maps.originOf({ file, line, column })) ?? { file, line });
  }
  return places.find(({ file }) => !file?.includes('node_modules/')) ?? places[0];
}

/** Gives a finding its file and line, and takes the scratch folder, which is gone by then, out of its evidence. */
export async function locateFinding(plugin: PackedPlugin, { trace, ...finding }: LiveFinding): Promise<Finding> {
  const place = await placeOf(plugin, trace ?? finding.evidence ?? '');
  const evidence = finding.evidence && { evidence: finding.evidence.replaceAll(INSTALL_FOLDER, '').trim() };
  return { ...place, ...finding, ...evidence };
}
