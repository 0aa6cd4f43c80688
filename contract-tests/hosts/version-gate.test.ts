import { describe, expect, it } from 'vitest';
import { defaultHostFor } from './select-host.ts';
import { gateRefusals } from './version-gate.ts';

const peer = (range: unknown) => ({ peerDependencies: { '@deepseek-ai/dsh-tools': range } });
const refused = (manifest: Record<string, unknown>, version: string) =>
  gateRefusals(manifest, version).map(({ path, reason }) => `${path.join('.')} ${reason}`);

describe('gateRefusals', () => {
  it.each([
    ['^0.1.0', ['0.1.7-rc.2']],
    ['^0.2.0', ['0.2.3-alpha.2']],
    ['0.2.x', ['0.2.0-rc.2', '0.2.3-alpha.2']],
    ['>=0.1.0-rc.8 <0.3.0', ['0.1.7-rc.2', '0.2.0-rc.2', '0.2.3-alpha.2', '0.3.0-alpha.1']],
    ['>=0.1.0-rc.8 <0.3.0-0', ['0.1.7-rc.2', '0.2.0-rc.2', '0.2.3-alpha.2']],
    ['workspace:^', ['0.1.7-rc.2', '0.2.0-rc.2', '0.2.3-alpha.2', '0.3.0-alpha.1']],
    ['workspace:^0.2.0', []],
    ['latest', []],
    [' ', []],
  ])('lets the peer range %j in on %j', (range, admitted) => {
    const versions = ['0.1.7-rc.2', '0.2.0-rc.2', '0.2.3-alpha.2', '0.3.0-alpha.1'];
    expect(versions.filter((version) => refused(peer(range), version).length === 0)).toEqual(admitted);
  });

  it('refuses nothing before 0.1.7-rc.1', () => {
    expect(refused(peer('^9'), '0.1.6-alpha.1')).toEqual([]);
    expect(refused(peer('^9'), '0.1.7-rc.1')).toEqual(['peerDependencies.@deepseek-ai/dsh-tools unmet']);
  });

  it("judges optional peers, and only the type of others' peers", () => {
    const manifest = {
      peerDependencies: { '@deepseek-ai/dsh': '^9', '@deepseek-ai/cordis': '^9', '@deepseek-ai/dshx': '^9', react: 18 },
      peerDependenciesMeta: { '@deepseek-ai/dsh': { optional: true } },
    };
    expect(refused(manifest, '0.2.0-rc.2')).toEqual([
      'peerDependencies.@deepseek-ai/dsh unmet',
      'peerDependencies.react malformed',
    ]);
  });

  it('lets engines.dsh decide alone from 0.2.1-alpha.4', () => {
    const manifest = { ...peer('^9'), engines: { dsh: '0.2.x' } };
    expect(refused(manifest, '0.2.1-alpha.3')).toHaveLength(1);
    expect(refused(manifest, '0.2.1-alpha.4')).toEqual([]);
    expect(refused({ ...peer('^9'), engines: { node: '*' } }, '0.2.1-alpha.4')).toHaveLength(1);
  });

  it.each([
    [{ engines: { dsh: 'workspace:*' } }, 'engines.dsh unmet'],
    [{ engines: { dsh: null } }, 'engines.dsh malformed'],
    [{ engines: ['node'] }, 'engines malformed'],
    [{ peerDependencies: null }, 'peerDependencies malformed'],
  ])('refuses %j', (manifest, refusal) => {
    expect(refused(manifest, '0.2.2-rc.2')).toEqual([refusal]);
  });
});

it.each([
  [{}, '0.1.0-rc.8'],
  [peer('>=0.1.0-rc.6'), '0.1.0-rc.8'],
  [peer('^0.1.5'), '0.1.7-rc.2'],
  [{ ...peer('*'), engines: { dsh: '>=0.2.0-0 <0.2.1-0' } }, '0.2.0-rc.2'],
  [peer('^9'), '0.1.0-rc.8'],
])('defaultHostFor(%j) is %s', (manifest, version) => {
  expect(defaultHostFor(manifest)).toBe(version);
});
