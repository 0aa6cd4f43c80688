import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { folderWith } from '../../../sdk/tooling/test-support/plugin-folder.ts';
import { skipWithoutBrowser } from '../../harness/browser/skip-without-browser.ts';
import type { Report } from '../report.ts';
import { allBrowserContracts } from './all-browser-contracts.ts';
import { located } from './test-support/fixture-host.ts';

const PLUGIN = kitPath('fixtures/plugins/browser/tool-view-throws');
const NO_BROWSER = { PATH: '', DSH_KIT_BROWSER: '', DSH_KIT_REQUIRE_BROWSER: '' };

async function dshKitTest(args: string[], env = {}, plugin = PLUGIN) {
  const command = [kitPath('bin/dsh-kit.js'), 'test', plugin, '--json', ...args];
  const { exitCode, stdout } = await execa(process.execPath, command, { env, reject: false });
  return { exitCode, stdout, report: JSON.parse(stdout) as Report };
}

function browserReasons({ results }: Report) {
  return new Set(allBrowserContracts.map(({ id }) => results.find((result) => result.id === id)?.reason));
}

describe.skipIf(skipWithoutBrowser())('with a browser', () => {
  test("the command finds a fault in the card of the plugin's own tool, and reports what it saw", async () => {
    const file = join(folderWith(), 'out', 'report.html');
    const { exitCode, stdout, report } = await dshKitTest(['--html', file]);
    expect(exitCode).toBe(1);
    expect(located(report.results)).toEqual(['error page/no-errors client.js:4']);

    const { checklist, toolMatrix } = report.runs[0]!.page!;
    expect(checklist.filter((item) => item.shownWithoutPlugin && item.evidence.length > 0)).toHaveLength(12);
    expect(checklist[1]?.evidence[0]).toMatchObject({ whileStreaming: true, found: true });
    const both = { withoutPlugin: true, withPlugin: true };
    expect(toolMatrix?.thinking).toEqual(both);
    expect(toolMatrix?.tools).toEqual(
      expect.arrayContaining([
        ...['read', 'edit', 'write'].map((name) => ({ name, ...both })),
        { name: 'greet', withoutPlugin: false, withPlugin: true },
      ]),
    );
    expect(stdout).not.toContain('screenshots');
    expect(readFileSync(file, 'utf8').match(/data:image\/jpeg;base64,\/9j\/[\w+/]{10000}/g)).toHaveLength(3);
  });

  test("the checklist's session does not repeat a live finding", async () => {
    const { report } = await dshKitTest([], {}, kitPath('fixtures/plugins/live/session/custom-event'));
    expect(located(report.results).filter((finding) => finding.includes('session/loads'))).toHaveLength(1);
  });
});

test('--no-browser lists the browser contracts as skipped, and never loads Playwright', async () => {
  const refuse = `import { registerHooks } from 'node:module';
    registerHooks({ resolve: (name, context, next) => name === 'playwright-core' ? process.exit(9) : next(name, context) });`;
  const NODE_OPTIONS = `--import=data:text/javascript;base64,${btoa(refuse)}`;
  const { exitCode, report } = await dshKitTest(['--no-browser'], { NODE_OPTIONS, DSH_KIT_REQUIRE_BROWSER: '1' });
  expect(exitCode).toBe(0);
  expect(browserReasons(report)).toEqual(new Set(['The browser is turned off (--no-browser).']));
});

// Elsewhere a browser is found without the PATH.
describe.runIf(process.platform === 'linux')('with no browser installed', () => {
  test('the contracts are skipped, saying how to get one', async () => {
    const { report } = await dshKitTest([], NO_BROWSER);
    expect([...browserReasons(report)]).toEqual([expect.stringContaining('Install Chromium')]);
  });

  test.for([{ DSH_KIT_REQUIRE_BROWSER: '1' }, { DSH_KIT_BROWSER: 'no-such-browser' }])('%o is exit 2', async (env) => {
    const { exitCode, report } = await dshKitTest([], { ...NO_BROWSER, ...env });
    expect(exitCode).toBe(2);
    expect(report).toMatchObject({ error: { blame: 'environment', fix: expect.stringContaining('Install Chromium') } });
  });
});
