import junit, { type Builder, type TestSuite } from 'junit-report-builder';
import type { CheckResult, Finding } from '../checks/check.ts';
import { resultsOf, type Report, type Run } from '../checks/report.ts';
import { printable } from './printable.ts';
import { caveatOf, findingText, placeOf, titleOf } from './summary.ts';

/** The builder puts output in a CDATA section, and guards only against the first text that would close it. */
function sectionText(raw: string): string {
  return printable(raw).replaceAll(']]>', ']]\\u003e');
}

function describe(finding: Finding): string {
  const place = placeOf(finding);
  return sectionText(`${finding.severity}${place ? ` at ${place}` : ''}: ${findingText(finding)}`);
}

function addCase(suite: TestSuite, run: Run, { id, outcome, reason = '', findings }: CheckResult): void {
  const testCase = suite
    .testCase()
    .className(printable(titleOf(run)))
    .name(id);
  const details = findings.map(describe).join('\n\n');
  const gravest = findings.find(({ severity }) => severity === 'error') ?? findings[0];
  if (gravest?.file !== undefined) testCase.file(printable(gravest.file));
  if (outcome === 'skipped') testCase.skipped().standardOutput(sectionText(reason));
  else if (outcome === 'failed')
    testCase.failure(printable(gravest?.message ?? ''), gravest?.severity).stacktrace(details);
  else if (gravest) testCase.standardOutput(details);
}

/** A suite for each plugin on each host, and a case for each check. Warnings and skip reasons are its output. */
export function renderJunit(report: Report): string {
  // The package's types describe a default export, but its CommonJS file exports the builder itself.
  const builder = (junit as unknown as Builder).newBuilder();
  for (const run of report.runs) {
    const suite = builder
      .testSuite()
      .name(printable(titleOf(run)))
      .property('evidence', run.evidence);
    const caveat = caveatOf(run);
    if (caveat) suite.property('caveat', printable(caveat));
    for (const result of resultsOf(report, run)) addCase(suite, run, result);
  }
  return `${builder.build()}\n`;
}
