import { existsSync, readFileSync } from 'node:fs';
import { sort } from 'semver';
import { expect, it } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { knownHosts } from './known-hosts.ts';

it('lists each version once, oldest first', () => {
  const versions = knownHosts.map((host) => host.version);
  expect(versions).toEqual(sort([...new Set(versions)]));
});

it('calls a host recorded only if its lockfile ships', () => {
  const locked = knownHosts.filter((host) => existsSync(kitPath('fixtures', host.version, 'lock')));
  expect(locked).toEqual(knownHosts.filter((host) => host.evidence === 'recorded'));
});

it('is the support table of the manual', () => {
  const rows = knownHosts.map(({ version, evidence, commit = 'none', sessionFormat, versionGate, node }) => {
    const cells = [version, evidence, commit, sessionFormat, versionGate, `\`${node.replace('||', '\\|\\|')}\``];
    return `| ${cells.join(' | ')} |`;
  });
  expect(readFileSync(kitPath('docs/hosts.md'), 'utf8')).toContain(`|\n${rows.join('\n')}\n\n`);
});
