import { posix } from 'node:path';
import type * as Sarif from 'sarif';
import { kitVersion } from '../../sdk/tooling/kit-paths.ts';
import { allChecks } from '../checks/all-checks.ts';
import type { Finding } from '../checks/check.ts';
import { resultsOf, type PluginResult, type Report } from '../checks/report.ts';
import { printable } from './printable.ts';
import { caveatOf, findingText, skipsOf, titleOf } from './summary.ts';

/** From a plugin's name to its folder, with forward slashes and relative to where the report will be read. */
export type PluginFolders = ReadonlyMap<string, string>;

/** In a SARIF message, brackets make a link and braces a placeholder. */
function message(raw: string): { text: string } {
  return {
    text: printable(raw)
      .replaceAll(/[\\[\]]/g, '\\$&')
      .replaceAll(/[{}]/g, '$&$&'),
  };
}

/** Code scanning refuses a result with no place, so one about the whole plugin is put on its manifest. */
function locationOf({ file = 'package.json', line = 1 }: Finding, folder: string): Sarif.Location {
  // The round trip through bytes replaces half a surrogate pair, which has no URI.
  const segments = Buffer.from(posix.join(folder, file)).toString().split('/');
  const uri = segments.map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } };
}

function sarifResults({ id, plugin, host, outcome, findings }: PluginResult, folders: PluginFolders): Sarif.Result[] {
  // In a strict run a check fails on warnings alone.
  const failedOnWarnings = outcome === 'failed' && findings.every(({ severity }) => severity === 'warning');
  return findings.map((finding) => ({
    ruleId: id,
    level: failedOnWarnings ? 'error' : finding.severity,
    message: message(`On DSH ${host}: ${findingText(finding)}`),
    locations: [locationOf(finding, folders.get(plugin) ?? '.')],
    properties: { plugin, host },
  }));
}

/** What did not run, and how far each host is known. */
function notesOf(report: Report): Sarif.Notification[] {
  const notes = report.runs.flatMap((run) => {
    const skips = skipsOf(resultsOf(report, run)).map(
      ([reason, results]) => `Skipped ${results.map(({ id }) => id).join(', ')}: ${reason}`,
    );
    return [caveatOf(run) ?? [], skips].flat().map((note) => `${titleOf(run)}: ${note}`);
  });
  return notes.map((note) => ({ level: 'note', message: message(note) }));
}

/** SARIF 2.1.0. All hosts share one run, since code scanning takes only one for each tool. */
export function renderSarif(report: Report, folders: PluginFolders): string {
  const judged = new Set(report.results.map(({ id }) => id));
  const rules = allChecks
    .filter(({ id }) => judged.has(id))
    .map(({ id, title, explanation }) => ({
      id,
      shortDescription: message(title),
      help: { ...message(explanation), markdown: explanation },
    }));
  const log: Sarif.Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'dsh-kit', version: kitVersion(), rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notesOf(report) }],
        results: report.results.flatMap((result) => sarifResults(result, folders)),
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
