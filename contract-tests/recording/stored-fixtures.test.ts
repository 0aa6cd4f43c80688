import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Check } from 'typebox/schema';
import { describe, expect, test } from 'vitest';
import { messageOf } from '../../sdk/contracts/current-event.ts';
import * as contracts from '../../sdk/contracts/index.ts';
import { checkSessions, findSessionLogs, readSession } from '../../sdk/session/index.ts';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { runCli } from '../../sdk/tooling/test-support/run-cli.ts';
import { knownHosts } from '../hosts/known-hosts.ts';
import { allScenarios } from './all-scenarios.ts';
import { diffRecordings } from './diff-recordings.ts';
import { hasRecording, readRecording } from './recording-files.ts';

const folderOf = (version: string) => kitPath('fixtures', version);
const hosts = knownHosts.filter(({ version }) => hasRecording(folderOf(version)));
const OLD = '0.1.0-rc.8';
const NEW = '0.1.7-rc.2';

test('each session format that a host writes has fixtures', () => {
  expect(hosts.map((host) => host.sessionFormat)).toEqual([...new Set(knownHosts.map((host) => host.sessionFormat))]);
});

describe.for(hosts)('the fixtures of $version', ({ version, evidence, sessionFormat }) => {
  const folder = folderOf(version);

  test('hold every scenario, and state their evidence', () => {
    const recording = readRecording(folder);
    expect(recording).toMatchObject({ version, evidence, sessionFormat });
    expect(Object.keys(recording.scenarios)).toEqual(allScenarios.map(({ name }) => name));
    expect(recording.sources?.some((source) => /@[\da-f]{7}$/.test(source)) ?? false).toBe(evidence === 'from source');
  });

  test('pass the reader and the rules with no finding', async () => {
    const reports = await checkSessions(folder, { strict: true });
    expect(reports).toHaveLength(12);
    for (const report of reports) expect(report).toMatchObject({ ok: true, format: sessionFormat, findings: [] });
  });

  test('fit the schemas', async () => {
    const fits = (schema: object, value: unknown) => expect(Check(schema, value), JSON.stringify(value)).toBe(true);
    for (const log of await findSessionLogs(folder)) {
      const header = JSON.parse(readFileSync(log, 'utf8').split('\n')[0] ?? '');
      fits(sessionFormat === 0 ? contracts.LegacySessionHeaderSchema : contracts.SessionHeaderSchema, header);
      for await (const event of readSession(log)) {
        fits(contracts.SessionEventSchema, event);
        if (messageOf(event)) fits(contracts.MessageSchema, messageOf(event));
        if (event.type === 'compaction/prune') fits(contracts.AuditEventSchema, event);
        if (typeof event.surfaceOp === 'object') fits(contracts.CarrierEventSchema, event);
      }
    }
    for (const entry of Object.values(readRecording(folder).scenarios).flatMap(({ views = [] }) => views)) {
      const { for: moment, view } = entry as { for: string; view: unknown };
      fits(moment === 'call' ? contracts.ToolCallViewSchema : contracts.ToolResultViewSchema, view);
    }
  });

  test('store the meta of an edit with no card', () => {
    const log = readRecording(folder).scenarios.edit?.log as { type: string; data: { meta: object } }[];
    expect(Object.keys(log.findLast(({ type }) => type === 'tool/result')?.data.meta ?? {})).toEqual(['diffs']);
  });
});

describe('fixtures diff', () => {
  test('says in words what changed between two hosts, and what it could not compare', () => {
    using project = createScratch('diff');
    const { status, stdout } = runCli(project.path, 'fixtures', 'diff', OLD, NEW);
    expect(status).toBe(1);
    expect(stdout).toContain(`DSH ${NEW}, session format 4, from source`);
    expect(stdout).toContain('surfaceOp.start is now named startSeq. This breaks a reader and a writer.');
    expect(stdout).toContain('data.header.system is gone. This breaks a reader.');
    expect(stdout).toContain('data.stream is new (array, always present). This breaks a writer.');
    expect(stdout).toContain('meta.operation is new (string, always present). This breaks nothing.');
    expect(stdout).toMatch(/Not compared.*API surface/);
  });

  test('finds nothing in a copy with CRLF and byte-order marks', () => {
    using copy = createScratch('复 制');
    cpSync(folderOf(OLD), copy.path, { recursive: true });
    for (const file of globSync('**/*.json*', { cwd: copy.path }).map((name) => join(copy.path, name))) {
      writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}\r\n`);
    }
    const { status, stdout } = runCli(copy.path, 'fixtures', 'diff', OLD, copy.path, '--json');
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { ok: true, changes: [], notCompared: [] }]);
  });

  test('names what the API surface lost, and nothing that only moved', () => {
    const [before, after] = [readRecording(folderOf(OLD)), readRecording(folderOf(OLD))];
    const { web } = (after.surface as { profiles: { web: { services: string[]; rows: object[] } } }).profiles;
    web.services = ['brandNew', ...web.services.filter((name) => name !== 'apiProxy')];
    web.rows.reverse();
    expect(diffRecordings(before, after).changes).toMatchObject([
      { subject: 'API surface', message: 'profiles.web.services.apiProxy is gone.', breaks: ['reader'] },
      { subject: 'API surface', message: 'profiles.web.services.brandNew is new.', breaks: [] },
    ]);
  });

  test.for([
    ['wire/index.json', '{"formatVersion": 2}', 'has formatVersion 2, and this kit reads 1'],
    ['wire/index.json', '{"formatVersion": 1}', 'is not an index of fixtures'],
    ['wire/text/session.v4.jsonl', '<<<<<<< HEAD', 'session.v4.jsonl cannot be read'],
  ] as const)('gives exit 2 when %s holds %s', ([file, text, message]) => {
    using copy = createScratch('damaged');
    cpSync(folderOf(NEW), copy.path, { recursive: true });
    writeFileSync(join(copy.path, file), text);
    const { status, stderr } = runCli(copy.path, 'fixtures', 'diff', OLD, '.');
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
