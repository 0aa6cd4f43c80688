// Stands in for every program that the launcher starts: logs the call and leaves the files the real one would.
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function standIn(name, args) {
  const { CHECKOUT, FAIL, HANG } = process.env;
  const call = [name, ...args].join(' ');
  const log = (line) => appendFileSync(join(CHECKOUT, 'calls.log'), `${line}\n`);
  const folderAfter = (option, inside = '') => mkdirIn(args[args.indexOf(option) + 1], inside);
  log(call);

  if (call.startsWith('npm run --silent build')) {
    mkdirIn(CHECKOUT, 'dist/types');
    writeFileSync(join(mkdirIn(CHECKOUT, 'dist/contract-tests/cli'), 'main.entry.js'), '');
  }
  if (name === 'micromamba') symlinkSync(process.execPath, join(folderAfter('--prefix', 'bin'), 'node'));
  if (call.startsWith('dsh-kit pack')) writeFileSync(join(folderAfter('--out'), 'plugin.tgz'), '');
  if (call.startsWith('apt-get install')) writeFileSync(join(CHECKOUT, 'tools/chromium'), '');

  if (FAIL && call.startsWith(FAIL)) process.exitCode = 7;
  if (HANG && call.startsWith(HANG)) {
    const waiting = setTimeout(() => {}, 60_000);
    process.on('SIGTERM', () => {
      log('got SIGTERM');
      clearTimeout(waiting);
    });
  }
  console.log(`${name} in ${process.cwd()}`);
}

function mkdirIn(parent, inside) {
  mkdirSync(join(parent, inside), { recursive: true });
  return join(parent, inside);
}
