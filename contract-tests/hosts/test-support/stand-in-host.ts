// A stand-in for DSH: packages with its names and its kind of ranges, and no behaviour.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PartManifest } from '../part-names.ts';

export function part(name: string, version: string, fields: Partial<PartManifest> = {}): PartManifest {
  return { name: `@deepseek-ai/${name}`, version, ...fields };
}

/** The CLI and two parts, which name each other by caret ranges. One asks for a later Cordis than the CLI does. */
export function release(version: string): [PartManifest, PartManifest, PartManifest] {
  return [
    part('dsh', version, {
      bin: { dsh: 'lib/bin.js' },
      dependencies: { '@deepseek-ai/dsh-base': `^${version}`, '@deepseek-ai/cordis': '^4.0.1' },
    }),
    part('dsh-base', version, { peerDependencies: { '@deepseek-ai/dsh-session': `^${version}` } }),
    part('dsh-session', version, { peerDependencies: { '@deepseek-ai/cordis': '^4.0.2' } }),
  ];
}

export const cordisReleases: PartManifest[] = ['4.0.1', '4.0.2', '4.0.4'].map((version) => part('cordis', version));

export function writePackage(dir: string, manifest: PartManifest): void {
  mkdirSync(join(dir, 'lib'), { recursive: true });
  writeFileSync(join(dir, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'lib/bin.js'), "console.error('a stand-in does not boot');\nprocess.exit(1);\n");
}

/** Lays packages out as npm does. */
export function writeFlatRuntime(dir: string, manifests: PartManifest[]): void {
  for (const manifest of [...manifests, part('cordis', '4.0.2')]) {
    writePackage(join(dir, 'node_modules', manifest.name), manifest);
  }
}
