import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{sdk,contract-tests,plugins,scripts}/**/*.test.{ts,tsx}'],
    exclude: ['**/node_modules/**', '**/test-support/**'],
    // Most tests start a real host, which takes seconds on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Many tests wait for an install or a time limit, and one worker more keeps the cores busy meanwhile.
    maxWorkers: availableParallelism() + 1,
  },
});
