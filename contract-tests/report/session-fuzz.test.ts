// Whatever a file holds, checking and showing it must end in a report. DSH_KIT_FUZZ_RUNS sets a longer run.
import * as fc from 'fast-check';
import pc from 'picocolors';
import { afterAll, expect, test } from 'vitest';
import { damaged } from '../../sdk/contracts/test-support/damage.ts';
import { LogBuilder } from '../../sdk/contracts/test-support/log-builder.ts';
import { checkSession, readTranscript } from '../../sdk/session/index.ts';
import { compressFrames, toLines, writeLog } from '../../sdk/session/test-support/log-files.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { renderTranscript } from './session-transcript.ts';
import { renderSessionReports } from './session-findings.ts';

const settings = { seed: 1, numRuns: Number(process.env.DSH_KIT_FUZZ_RUNS ?? 400) };
const scratch = createScratch('session-fuzz');
afterAll(() => scratch[Symbol.dispose]());

const samples = [0, 2, 3, 4].map((format) => {
  const meta = { diffs: [{ path: 'a', oldText: 'one', newText: 'two' }] };
  const log = new LogBuilder(format).round({ deltas: 0 });
  const first = log.messageSeqs();
  log.round({ deltas: 0, tool: { name: 'edit', arguments: {}, text: 'done', meta } }).replace(first);
  return [log.header, ...log.events];
});

async function checkAndShow(name: string, bytes: string | Buffer) {
  const path = writeLog(scratch.path, name, bytes);
  const colors = pc.createColors(false);
  const report = await checkSession(path);
  const shown = report.format === null ? '' : renderTranscript(await readTranscript(path), colors);
  expect(renderSessionReports([report], colors) + shown).not.toMatch(/[^\P{Cc}\n\t]/u);
  return report;
}

test('damaged values', async () => {
  const property = fc.asyncProperty(damaged(samples, 4), async (rows) => {
    const report = await checkAndShow('a.jsonl', toLines(rows));
    expect(report.events === rows.length - 1 || report.findings.length > 0).toBe(true);
  });
  await fc.assert(property, settings);
});

test('damaged bytes never pass as a different compressed log', async () => {
  const files = samples.map((rows) =>
    compressFrames([toLines(rows.slice(0, 1)), toLines(rows.slice(1, 9)), toLines(rows.slice(9))]),
  );
  const splices = fc.tuple(fc.noBias(fc.nat()), fc.nat(3), fc.uint8Array({ maxLength: 3 }));
  const property = fc.asyncProperty(
    fc.nat(files.length - 1),
    splices,
    async (sample, [position, removed, inserted]) => {
      const file = files[sample]!;
      const at = position % file.length;
      const report = await checkAndShow(
        'a.jsonl.zstd',
        Buffer.concat([file.subarray(0, at), inserted, file.subarray(at + removed)]),
      );
      expect(report.findings.length > 0 || report.events === samples[sample]!.length - 1).toBe(true);
    },
  );
  await fc.assert(property, settings);
});
