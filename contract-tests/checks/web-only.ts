import { objectField, type Manifest } from '../../sdk/tooling/manifest.ts';

/** True if the plugin says that it is meant for the web and Desktop profiles, by a client half or in so many words. */
export function declaresWebOnly(manifest: Manifest): boolean {
  return objectField(manifest, 'dsh').client !== undefined || objectField(manifest, 'dshKit').webOnly === true;
}
