#!/usr/bin/env node
import { existsSync } from 'node:fs';
import module from 'node:module';

const main = new URL('../dist/contract-tests/cli/main.entry.js', import.meta.url);

if (existsSync(main)) {
  // Absent before Node 22, where the commands that need no host still work.
  module.enableCompileCache?.();
  await import(main.href);
} else {
  console.error(
    'dsh-kit: this copy of dsh-plugin-kit has no dist/ folder. A git install with --ignore-scripts skips the build.\n' +
      'Fix: install it again with scripts allowed, or install the npm package. In a checkout, run "npm install".',
  );
  process.exitCode = 2;
}
