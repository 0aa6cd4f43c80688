import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { readManifest, stringField } from '../../sdk/tooling/manifest.ts';
import type { Report } from '../checks/report.ts';
import type { PluginFolders } from './sarif.ts';

export type ReportFormat = 'markdown' | 'junit' | 'sarif' | 'html';

function foldersOf(specs: string[]): PluginFolders {
  const folders = specs.filter((spec) => existsSync(join(spec, 'package.json')));
  return new Map(
    folders.map((folder) => [
      stringField(readManifest(folder), 'name') ?? '',
      relative('.', folder).replaceAll(sep, '/'),
    ]),
  );
}

const RENDERERS: Record<ReportFormat, (report: Report, specs: string[]) => Promise<string>> = {
  markdown: async (report) => (await import('./markdown.ts')).renderMarkdown(report),
  junit: async (report) => (await import('./junit.ts')).renderJunit(report),
  sarif: async (report, specs) => (await import('./sarif.ts')).renderSarif(report, foldersOf(specs)),
  html: async (report) => (await import('./html.ts')).renderHtml(report),
};

/** `specs` are the plugins as the user named them. */
export async function writeReport(format: ReportFormat, path: string, report: Report, specs: string[]): Promise<void> {
  const text = await RENDERERS[format](report, specs);
  try {
    mkdirSync(dirname(path), { recursive: true });
    // In place, since the path may be a pipe or a file that a CI runner holds open.
    writeFileSync(path, text);
  } catch (cause) {
    const fix = `Give --${format} a file that you can write to.`;
    throw new KitError('environment', `Cannot write ${path}: ${errorMessage(cause)}`, fix, { cause });
  }
}
