import { kitVersion } from '../../sdk/tooling/kit-paths.ts';
import type { PageReport } from '../checks/browser/page-report.ts';
import type { Screenshot } from '../checks/browser/visit.ts';
import type { CheckResult, Finding } from '../checks/check.ts';
import { resultsOf, type Report, type Run } from '../checks/report.ts';
import { hostMatrixOf } from './host-matrix.ts';
import { STYLES } from './html-styles.ts';
import { html, type Html } from './html-template.ts';
import { checklistOf, TOOL_MATRIX_HEADINGS, toolMatrixRows, yesOrNo } from './page-summary.ts';
import { namesOf, caveatOf, overallStatus, placeOf, skipsOf, statusOf, summaryOf, titleOf } from './summary.ts';

/** The page has no script and loads nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function badge(status: string): Html {
  return html`<span class="status ${status}">${status}</span>`;
}

function table(name: string, headings: string[], rows: (Html | string | number)[][]): Html {
  const head = headings.map((heading) => html`<th>${heading}</th>`);
  const body = rows.map(
    (cells) =>
      html`<tr>
        ${cells.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  return html`<table class="${name}">
    <tr>
      ${head}
    </tr>
    ${body}
  </table>`;
}

function matrixTable(report: Report): Html {
  const { hosts, rows } = hostMatrixOf(report);
  const link = ({ run, results }: { run: number; results: CheckResult[] }): Html =>
    html`${badge(overallStatus(results))} <a class="muted" href="#run-${run}">${summaryOf(results)}</a>`;
  const cellRows = rows.map(({ plugin, cells }) => [plugin, ...cells.map((cell) => (cell ? link(cell) : 'not run'))]);
  return table('hosts', ['Plugin', ...hosts.map((host) => `DSH ${host}`)], cellRows);
}

function findingBlock(finding: Finding): Html {
  const place = placeOf(finding);
  return html`<p>${badge(finding.severity)}${place && html` at <code>${place}</code>`}: ${finding.message}</p>
    <p><span class="muted">Users would see:</span> ${finding.impact}</p>
    <p><span class="muted">Fix:</span> ${finding.fix}</p>
    ${finding.evidence && html`<pre>${finding.evidence}</pre>`}`;
}

function resultBlock({ id, title, findings }: CheckResult): Html {
  return html`<article>
    <h4>${id} <span class="muted">${title}</span></h4>
    ${findings.map(findingBlock)}
  </article>`;
}

function checklistTable(page: PageReport, results: CheckResult[]): Html {
  const rows = checklistOf(page, results).map((line) => [
    line.number,
    html`${line.title}<br /><small class="muted">${line.equivalent}</small>`,
    badge(line.status),
    yesOrNo(line.shownWithoutPlugin),
    html`${line.evidence.map((look) => html`<pre>${look}</pre>`)}`,
  ]);
  return table('checklist', ['#', 'Item', 'Result', 'With no plugin', 'Evidence in the DOM'], rows);
}

function figure({ title, image }: Screenshot): Html {
  return html`<figure>
    <figcaption>${title}</figcaption>
    <img alt="${title}" src="data:image/jpeg;base64,${image}" />
  </figure>`;
}

function pageBlocks(page: PageReport, results: CheckResult[]): Html {
  const { screenshots, toolMatrix } = page;
  return html`<h3>Visual checklist</h3>
    ${checklistTable(page, results)}
    ${
      screenshots &&
      html`<h3>Screenshots</h3>
        <div class="shots">${screenshots.map(figure)}</div>`
    }
    ${
      toolMatrix &&
      html`<h3>Tool matrix</h3>
        ${table('tools', TOOL_MATRIX_HEADINGS, toolMatrixRows(toolMatrix))}`
    }`;
}

function runSection(run: Run, index: number, results: CheckResult[]): Html {
  const caveat = caveatOf(run);
  const skips = skipsOf(results).map(
    ([reason, skipped]) => html`<p>${badge('skipped')} ${namesOf(skipped).join(', ')}: ${reason}</p>`,
  );
  const rows = results.map((result) => [badge(statusOf(result)), html`<code>${result.id}</code>`, result.title]);
  return html`<section id="run-${index}">
    <h2>${titleOf(run)}</h2>
    ${caveat && html`<p class="warning">${caveat}</p>`}
    ${results.filter(({ findings }) => findings.length > 0).map(resultBlock)} ${skips}
    ${run.hostLog && html`<p>Host log: <code>${run.hostLog}</code></p>`}
    <details>
      <summary>All ${results.length} checks</summary>
      ${table('checks', ['Result', 'Check', 'Claim'], rows)}
    </details>
    ${run.page && pageBlocks(run.page, results)}
  </section>`;
}

/** One page that needs no other file: the host matrix, the findings, the checklist and its screenshots. */
export function renderHtml(report: Report): string {
  const verdict = report.ok ? 'passed' : 'failed';
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>dsh-kit: ${verdict}</title>
        ${STYLES}
      </head>
      <body>
        <h1>dsh-kit: ${badge(verdict)}</h1>
        ${matrixTable(report)} ${report.runs.map((run, index) => runSection(run, index, resultsOf(report, run)))}
        <p class="muted">dsh-plugin-kit ${kitVersion()}. More on a check: <code>dsh-kit explain &lt;id&gt;</code></p>
      </body>
    </html> `.markup;
}
