import { parseHostSpec } from '../../hosts/host-spec.ts';
import { openRuntimeFolder } from '../../hosts/runtime-folder.ts';

/** The version that a `--host` value stands for. Nothing is installed. */
export function versionOfHost(spec: string): string {
  const parsed = parseHostSpec(spec);
  return 'version' in parsed ? parsed.version : openRuntimeFolder(parsed.path).version;
}
