import { mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { satisfies } from 'semver';
import { describe, expect, it } from 'vitest';
import { newestRecordedHost } from '../contract-tests/hosts/known-hosts.ts';
import { isNodeRecentEnough } from '../launcher/node-toolchain.js';
import { createStandInCheckout } from './test-support/stand-in-checkout.ts';

it('accepts the Node versions that the default host does', () => {
  const versions = ['20.20.2', '22.18.9', '22.19.0', '23.11.0', '24.0.0', '26.1.0'];
  const accepted = versions.filter((version) => satisfies(version, newestRecordedHost().node));
  expect(versions.filter(isNodeRecentEnough)).toEqual(accepted);
});

// The stand-ins for npm, micromamba and apt are shell scripts, and only on Linux does PATH hide every browser.
describe.runIf(process.platform === 'linux')('the launcher', () => {
  const install = expect.stringMatching(/^npm ci /);
  const build = 'npm run --silent build';

  it('installs and builds once, and again only what a change calls for', async () => {
    using checkout = createStandInCheckout();
    const setUp = async () => {
      await checkout.launch(['bench']);
      return checkout.takeCalls().filter((call) => call.startsWith('npm'));
    };
    await Promise.all([checkout.launch(['bench']), checkout.launch(['bench'])]);
    expect(checkout.takeCalls()).toEqual([install, build, 'bench', 'bench']);

    checkout.write('sdk/a.test.ts', '');
    expect(await setUp()).toEqual([]);
    utimesSync(checkout.path('sdk/a.ts'), 1, 1);
    expect(await setUp()).toEqual([build]);
    rmSync(checkout.path('sdk/a.ts'));
    expect(await setUp()).toEqual([build]);
    rmSync(checkout.path('dist'), { recursive: true });
    expect(await setUp()).toEqual([build]);
    checkout.write('package-lock.json', '{"changed":true}');
    expect(await setUp()).toEqual([install, build]);
  });

  it('does not remember a failed build as done', async () => {
    using checkout = createStandInCheckout();
    const failed = await checkout.launch(['run', 'lint'], { env: { FAIL: build } });
    expect([failed.exitCode, checkout.takeCalls()]).toEqual([2, [install, build]]);
    await checkout.launch(['run', 'lint', '--fix']);
    expect(checkout.takeCalls()).toEqual([build, 'npm run --silent lint -- --fix']);
  });

  it('on Node 20 gets Node 24 once, from conda-forge alone, and passes on arguments and the exit code', async () => {
    using checkout = createStandInCheckout();
    const typedIn = checkout.path('我的 plugins');
    mkdirSync(typedIn);
    const env = { npm_lifecycle_event: 'start', INIT_CWD: typedIn, FAIL: 'dsh-kit test' };
    const launch = () => checkout.launch(['start', '--json', './a $b.tgz'], { env, oldNode: true });

    const { exitCode, stdout } = await launch();
    await launch();

    const download = expect.stringMatching(
      /^micromamba create .* --override-channels --channel conda-forge nodejs=24$/,
    );
    const test = 'dsh-kit test --json ./a $b.tgz';
    expect(checkout.takeCalls()).toEqual([download, install, build, test, test]);
    expect([exitCode, stdout]).toEqual([7, `dsh-kit in ${typedIn}`]);
  });

  it('on Node 20 without micromamba says what to install', async () => {
    using checkout = createStandInCheckout();
    rmSync(checkout.path('tools/micromamba'));
    const { exitCode, stderr } = await checkout.launch(['test'], { oldNode: true });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/Node 24: https.*\n.*micromamba: https/)]);
  });

  it('with no plugin tests a packed scaffold and then resend, and cleans up', async () => {
    using checkout = createStandInCheckout();
    checkout.write('plugins/resend/package.json', '{}');

    const { exitCode } = await checkout.launch(['start']);

    expect(checkout.takeCalls().slice(2)).toEqual([
      expect.stringMatching(/^dsh-kit create .* --template tool --yes$/),
      expect.stringMatching(/^dsh-kit pack /),
      expect.stringMatching(/^dsh-kit test .*plugin\.tgz$/),
      `dsh-kit test ${checkout.path('plugins/resend')}`,
    ]);
    expect([exitCode, readdirSync(checkout.path('tmp'))]).toEqual([0, []]);
  });

  it('hands a signal down through both launchers, and cleans up', async () => {
    using checkout = createStandInCheckout();
    const launcher = checkout.launch(['start', '--timeout', '60'], {
      env: { HANG: 'dsh-kit test' },
      oldNode: true,
    });
    launcher.stdout.once('data', () => launcher.kill('SIGTERM'));

    expect((await launcher).exitCode).toBe(143);
    expect(checkout.takeCalls().slice(-2)).toEqual([expect.stringMatching(/tgz --timeout 60$/), 'got SIGTERM']);
    expect(readdirSync(checkout.path('tmp'))).toEqual([]);
  });

  it('installs the host, and Chromium when root, before the tests', async () => {
    using checkout = createStandInCheckout();
    await checkout.launch(['test', 'sdk'], { uid: 0 });
    expect(checkout.takeCalls().slice(2)).toEqual([
      'dsh-kit hosts install',
      'apt-get update -qq',
      expect.stringMatching(/^apt-get install .* chromium$/),
      'vitest run sdk',
    ]);

    await checkout.launch(['test'], { uid: 0 });
    expect(checkout.takeCalls()).toEqual(['dsh-kit hosts install', 'vitest run']);
  });

  it('without a browser warns, or fails if one is required', async () => {
    using checkout = createStandInCheckout();
    const skipped = await checkout.launch(['test']);
    expect([skipped.exitCode, skipped.stderr]).toEqual([0, expect.stringMatching(/skipped\. Install Chromium/)]);
    expect(checkout.takeCalls().slice(2)).toEqual(['dsh-kit hosts install', 'vitest run']);

    const required = await checkout.launch(['test'], { env: { DSH_KIT_REQUIRE_BROWSER: '1' } });
    expect([required.exitCode, checkout.takeCalls()]).toEqual([2, ['dsh-kit hosts install']]);
  });
});
