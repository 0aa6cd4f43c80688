import { expect, test } from 'vitest';
import { withoutSharedFaults } from './shared-faults.ts';

const result = (severity, evidence, more = {}) => ({
  id: 'area/claim',
  title: 'A claim',
  host: '0.1.0-rc.8',
  outcome: 'failed',
  findings: [{ severity, message: 'It failed.', impact: '', fix: '', evidence, ...more }],
});
const compare = (own, idle) => withoutSharedFaults([own], [idle], { setup: 'dsh-other', strict: true })[0];

test('an error that comes without the plugin too is a usage error', () => {
  expect(() => compare(result('error', 'two broke'), result('error', 'one broke'))).toThrow(
    /With dsh-other, area\/claim fails even without/,
  );
});

test('such a warning is skipped, with the reason', () => {
  expect(compare(result('warning', 'session-1a2b is slow'), result('warning', 'session-9f8e is slow'))).toMatchObject({
    outcome: 'skipped',
    reason: expect.stringContaining('dsh-other'),
  });
});

test("another warning, or an error at a line of the plugin, stays the plugin's", () => {
  expect(compare(result('warning', 'mine'), result('warning', 'theirs')).outcome).toBe('failed');
  expect(compare(result('error', 'same', { file: 'index.js' }), result('error', 'same')).outcome).toBe('failed');
});
