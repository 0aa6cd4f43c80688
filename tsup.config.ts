import { execFileSync } from 'node:child_process';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'tsup';
import { importGlob } from './scripts/import-glob.ts';

const sources = globSync(
  [
    // One entry per SDK file, so that a plugin's bundler drops whole files it does not import.
    'sdk/{contracts,session,host,client}/**/*.{ts,tsx}',
    'contract-tests/testing.ts',
    'contract-tests/vitest/index.ts',
    // Files that another process or thread starts from.
    '{sdk,contract-tests}/**/*.entry.ts',
  ],
  { ignore: ['**/*.test.*', '**/*.d.ts', '**/test-support/**'] },
);

export default defineConfig({
  entry: Object.fromEntries(sources.map((file) => [file.replace(/\.tsx?$/, ''), file])),
  format: 'esm',
  target: 'node20',
  splitting: true,
  clean: true,
  silent: true,
  removeNodeProtocol: false,
  external: [/^react(-dom)?(\/|$)/, /^@deepseek-ai\//],
  esbuildPlugins: [importGlob],
  esbuildOptions(options): void {
    options.chunkNames = 'chunks/[name]-[hash]';
  },
  // Generated files, such as the JSON Schemas, are written from the built code.
  onSuccess(): Promise<void> {
    for (const script of globSync('dist/**/*.postbuild.entry.js')) {
      execFileSync(process.execPath, [script], { stdio: 'inherit' });
    }
    return Promise.resolve();
  },
});
