import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { shellQuote } from './shell-quote.ts';

test.skipIf(process.platform === 'win32')('a POSIX shell reads the argument back unchanged', () => {
  const argument = `/我的 "a"/it's $HOME \`b\` \\ *!`;
  expect(execFileSync('sh', ['-c', `printf %s ${shellQuote(argument)}`], { encoding: 'utf8' })).toBe(argument);
});

test('on Windows, single quotes are used only where PowerShell would expand', () => {
  expect(shellQuote('C:\\My plugins\\a.tgz', 'win32')).toBe('"C:\\My plugins\\a.tgz"');
  expect(shellQuote("C:\\$x\\it's", 'win32')).toBe("'C:\\$x\\it''s'");
});
