import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kitPath } from '../sdk/tooling/kit-paths.ts';

const ledger = readFileSync(kitPath('docs/upstream-ledger.md'), 'utf8');

test('each file of ours that the ledger names exists', () => {
  const files = Array.from(ledger.matchAll(/`((?:sdk|contract-tests|plugins)\/[^`]+)`/g), ([, file = '']) => file);
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => !existsSync(kitPath(file)))).toEqual([]);
});

test('each row names a test, in words that its file still has', () => {
  const rows = ledger.split('\n').filter((line) => /^\| (?!Gap \|)/.test(line));
  const stale = rows.filter((row) => {
    const [, file, title = ''] = /`([^`]+\.test\.ts)` "([^"]+)"/.exec(row) ?? [];
    return file === undefined || !readFileSync(kitPath(file), 'utf8').includes(title);
  });
  expect(rows.length).toBeGreaterThan(0);
  expect(stale).toEqual([]);
});
