import { assert, test } from 'vitest';
import type { TestOptions } from '../checks/test-plugins.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { renderTerminal } from '../report/terminal.ts';
import { rethrowWithFix } from './explain-error.ts';
import { MockNetwork } from './network/network.ts';
import { startRelay } from './network/relay.ts';
import { resolveOptions, type SuiteOptions } from './suite-options.ts';
import { TEST_TIMEOUT_MS } from './time-limit.ts';
import { withoutWorkerHost } from './worker-host.ts';

export type ContractOptions = SuiteOptions & Pick<TestOptions, 'strict' | 'browser' | 'scenario'>;

async function runContracts(own: ContractOptions, testFile: string): Promise<{ ok: boolean; text: string }> {
  const [{ testPlugins }, { packInTurn }] = await Promise.all([
    import('../checks/test-plugins.ts'),
    import('./pack-in-turn.ts'),
  ]);
  const { plugins, host, handlers, ...settings } = resolveOptions(own, testFile);
  using scratch = createScratch('vitest');
  const packed = await Promise.all(plugins.map((spec) => packInTurn(spec, scratch.path)));
  const tarballs = packed.map(({ tarball }) => tarball);
  const network = new MockNetwork();
  network.resetHandlers(handlers ?? []);
  await using relay = handlers && (await startRelay(network, settings.env));

  const report = await testPlugins(tarballs.slice(0, 1), {
    ...settings,
    with: tarballs.slice(1),
    hosts: host ? [host] : [],
    env: relay?.env ?? settings.env,
  });
  const problems = network.takeProblems();
  return { ok: report.ok && problems.length === 0, text: [renderTerminal(report, false), ...problems].join('\n') };
}

/**
 * Adds a test that runs what `dsh-kit test` runs, on hosts of its own. A failure shows the whole report.
 *
 * @example
 * testContracts({ strict: true, scenario: async (host) => void (await host.fetch('/api/plugins/notes/list')) });
 */
export function testContracts(options: ContractOptions = {}): void {
  test('keeps the contracts of the host', { timeout: TEST_TIMEOUT_MS }, async ({ task, annotate }) => {
    const { ok, text } = await withoutWorkerHost(() => runContracts(options, task.file.filepath)).catch(rethrowWithFix);
    assert(ok, `The plugin breaks a contract.\n\n${text}`);
    await annotate(text);
  });
}
