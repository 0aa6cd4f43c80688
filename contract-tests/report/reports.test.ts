import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { folderWith } from '../../sdk/tooling/test-support/plugin-folder.ts';
import { runCli } from '../../sdk/tooling/test-support/run-cli.ts';
import type { Finding } from '../checks/check.ts';
import type { PluginResult, Report, Run } from '../checks/report.ts';
import { launchBrowser, skipWithoutBrowser } from '../harness/browser/index.ts';
import { renderHtml } from './html.ts';
import { renderJunit } from './junit.ts';
import { renderMarkdown } from './markdown.ts';
import { renderSarif } from './sarif.ts';
import { renderTerminal } from './terminal.ts';

const MARKUP = `</pre>]]><img src=x id="injected"> & [link](1) {0} | \`\`\` @someone`;
const TEXT = `${MARKUP}\n# heading\u001B[2J\0\uD800`;

/** Two hosts, with `text` in every field that a plugin can fill. */
function reportWith(text: string): Report {
  const plugin = { plugin: text, version: '1.0.0' };
  const finding: Finding = {
    severity: 'error',
    message: text,
    impact: text,
    fix: text,
    evidence: text,
    file: text,
    line: 3,
  };
  const result = (id: string, fields: Partial<PluginResult> = {}): PluginResult => ({
    ...plugin,
    id,
    title: `Claim of ${id}`,
    host: '0.1.0-rc.8',
    outcome: 'passed',
    findings: [],
    ...fields,
  });
  const page: Run['page'] = {
    checklist: [
      {
        id: 'checklist/diff-card',
        number: 5,
        equivalent: 'The Edit row.',
        shownWithoutPlugin: true,
        evidence: [{ selector: '[data-diff]', found: true, count: 1, texts: [text] }],
      },
    ],
    toolMatrix: {
      thinking: { withoutPlugin: true, withPlugin: true },
      tools: [
        { name: 'bash', withoutPlugin: true, withPlugin: false },
        { name: text, withoutPlugin: false, withPlugin: true },
      ],
    },
    screenshots: [{ title: 'Chat', image: 'AAAA' }],
  };
  return {
    ok: false,
    runs: [
      { ...plugin, host: '0.1.0-rc.8', evidence: 'recorded', live: true, page },
      { ...plugin, host: '0.2.0-rc.2', evidence: 'from source', live: false },
    ],
    results: [
      result('manifest/icon'),
      result('manifest/locales'),
      result('checklist/diff-card'),
      result('page/starts', { outcome: 'failed', findings: [finding] }),
      result('tool/returns', { outcome: 'skipped', reason: text }),
      result('page/no-errors', {
        findings: [{ severity: 'warning', message: 'Logged.', impact: 'Little.', fix: 'Stop.' }],
      }),
      result('manifest/icon', { host: '0.2.0-rc.2' }),
    ],
  };
}

test('the terminal groups what passed, and spells out the rest', () => {
  expect(renderTerminal(reportWith('x'), false)).toMatchInlineSnapshot(`
    "x@1.0.0 on DSH 0.1.0-rc.8
      pass  manifest (2), checklist (1)
      skip  tool/returns: x
      The model gets 1 tool, with thinking on. The plugin adds x. The plugin removes bash.

      FAIL  page/starts  Claim of page/starts
            error at x:3
            x
            Users would see: x
            Fix: x
            | x

      warn  page/no-errors  Claim of page/no-errors
            warning
            Logged.
            Users would see: Little.
            Fix: Stop.

    x@1.0.0 on DSH 0.2.0-rc.2
    The kit knows DSH 0.2.0-rc.2 from source only.
      pass  manifest (1)

    FAILED: 5 passed, 1 failed, 1 skipped; 1 error, 1 warning
    More on a check: dsh-kit explain page/starts
    "
  `);
});

test('Markdown has the host matrix, findings, checklist and tool matrix', () => {
  expect(renderMarkdown(reportWith('x'))).toMatchInlineSnapshot(`
    "# dsh-kit: failed

    | Plugin | 0.1.0-rc.8 (recorded) | 0.2.0-rc.2 (from source) |
    | --- | --- | --- |
    | x@1.0.0 | **failed**: 4 passed, 1 failed, 1 skipped; 1 error, 1 warning | **passed**: 1 passed, 0 failed, 0 skipped; 0 errors, 0 warnings |

    ## x@1.0.0 on DSH 0.1.0-rc.8

    Passed: manifest (2), checklist (1).

    Skipped tool/returns: x

    ### page/starts failed: Claim of page/starts

    **error** at x:3: x

    Users would see: x

    Fix: x

        x

    ### page/no-errors warned: Claim of page/no-errors

    **warning**: Logged.

    Users would see: Little.

    Fix: Stop.

    ### Visual checklist

    | # | Item | Result | With no plugin | Evidence |
    | --- | --- | --- | --- | --- |
    | 5 | Claim of checklist/diff-card | passed | yes | \\[data-diff\\] (1): "x" |

    ### Tool matrix

    | The model receives | With no plugin | With the plugin |
    | --- | --- | --- |
    | Thinking | yes | yes |
    | x | no | yes |
    | bash | yes | no |

    ## x@1.0.0 on DSH 0.2.0-rc.2

    Note: The kit knows DSH 0.2.0-rc.2 from source only.

    Passed: manifest (1).
    "
  `);
});

test('no format carries a control character', () => {
  const report = reportWith(TEXT);
  const outputs = [renderTerminal(report, false), renderMarkdown(report), renderJunit(report), renderHtml(report)];
  for (const output of outputs) expect(output).not.toMatch(/(?!\n)\p{Cc}/u);
});

test('in Markdown, plugin text is escaped or in a code block', () => {
  const lines = renderMarkdown(reportWith(TEXT)).split('\n');
  const prose = lines
    .filter((line) => !line.startsWith('    '))
    .join('\n')
    .replaceAll(/\\./g, '');
  expect(prose).not.toMatch(/<img|\[link|`|@someone|^# heading/m);
  expect(
    prose
      .split('\n')
      .find((line) => line.startsWith('| 5 |'))
      ?.split('|'),
  ).toHaveLength(7);
  expect(lines).toContain(`    ${MARKUP}`);
});

test('SARIF gives each finding a rule and a place, and escapes its own syntax', () => {
  const [run] = JSON.parse(renderSarif(reportWith(TEXT), new Map([[TEXT, 'packages/我的 a']]))).runs;
  const [error, warning] = run.results;
  expect(error).toMatchObject({ ruleId: 'page/starts', level: 'error' });
  expect(error.message.text).toContain(String.raw`\[link\](1) {{0}}`);
  expect(warning.locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'packages/%E6%88%91%E7%9A%84%20a/package.json' },
    region: { startLine: 1 },
  });
  expect(run.tool.driver.rules).toContainEqual(expect.objectContaining({ id: 'page/starts' }));
  expect(JSON.stringify(run.invocations)).toMatch(/Skipped tool\/returns.*from source only/);
});

test.skipIf(skipWithoutBrowser())('a browser reads plugin text as text in HTML and JUnit', async () => {
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await page.setContent(renderHtml(reportWith(TEXT)));
  expect(await page.locator('#injected, script, link').count()).toBe(0);
  expect(await page.locator('article pre').innerText()).toContain(MARKUP);
  expect(await page.locator('img').getAttribute('src')).toBe('data:image/jpeg;base64,AAAA');
  expect(await page.locator('.hosts tr').first().innerText()).toContain('DSH 0.2.0-rc.2 (from source)');

  const junit = await page.evaluate(
    (xml) => {
      const parsed = new DOMParser().parseFromString(xml, 'text/xml');
      const count = (name: string) => parsed.querySelectorAll(name).length;
      const counts = ['parsererror', 'testsuite', 'testcase', 'failure', 'skipped'].map(count);
      return { counts, failure: parsed.querySelector('failure')?.textContent };
    },
    renderJunit(reportWith(TEXT)),
  );
  expect(junit).toEqual({ counts: [0, 2, 7, 1, 1], failure: expect.stringContaining('<img src=x id="injected"> &') });
});

describe('the options of check', () => {
  const PLUGIN = 'fixtures/plugins/static/misspelt-slot';

  test('write every format beside --json, and keep the exit code', () => {
    const folder = join(folderWith(), 'new');
    const formats = ['html', 'markdown', 'junit', 'sarif'];
    const flags = formats.flatMap((format) => [`--${format}`, join(folder, format)]);
    const { status, stdout } = runCli(kitPath(), 'check', PLUGIN, '--json', ...flags);
    expect([status, JSON.parse(stdout).ok]).toEqual([1, false]);
    for (const format of formats)
      expect(readFileSync(join(folder, format), 'utf8')).toContain('conversation.input.rihgt');
    expect(readFileSync(join(folder, 'sarif'), 'utf8')).toContain(`"uri": "${PLUGIN}/client.js"`);
  });

  test.for([
    [['--html', 'plugin.tgz'], 'Name the file'],
    [['--html', '.'], 'Name the file'],
    [['--html', '--strict'], 'Name the file'],
    [['--html', 'out', '--junit', './out'], '--html writes to that file already'],
    [[kitPath(PLUGIN), '--junit', 'plugin.tgz/out.xml'], 'Cannot write'],
  ] as const)('refuse %j, and destroy nothing', ([flags, words]) => {
    const folder = folderWith({ 'plugin.tgz': 'bytes' });
    const { status, stderr } = runCli(folder, 'check', ...flags);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
    expect(readFileSync(join(folder, 'plugin.tgz'), 'utf8')).toBe('bytes');
  });
});
