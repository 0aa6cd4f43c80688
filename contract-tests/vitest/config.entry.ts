// Imported by a vitest.config.ts, where vitest itself cannot be: nothing here may load the fixtures.
import { configDefaults, type Plugin } from 'vitest/config';
import type { SuiteOptions } from './suite-options.ts';
import { TEST_TIMEOUT_MS } from './time-limit.ts';

/** Tests run the packed plugin and import none of it, so vitest cannot see that they depend on these. */
const PLUGIN_SOURCES = ['src/**', 'locale/**', 'cordis.patch.yml'];

/**
 * Sets vitest up for host tests: each worker keeps one host for all its files, the time limits allow for a boot, and
 * watch mode runs again when the plugin changes. What your own config sets is left as it is.
 *
 * @example
 * export default defineConfig({ plugins: [dshKit({ env: { NOTES_LIMIT: '3' } })] });
 */
export function dshKit(options: Omit<SuiteOptions, 'handlers'> = {}): Plugin {
  return {
    name: 'dsh-plugin-kit',
    config: ({ test = {} }) => ({
      test: {
        isolate: test.isolate ?? false,
        testTimeout: test.testTimeout ?? TEST_TIMEOUT_MS,
        hookTimeout: test.hookTimeout ?? TEST_TIMEOUT_MS,
        forceRerunTriggers: [
          ...(test.forceRerunTriggers ? [] : configDefaults.forceRerunTriggers),
          ...PLUGIN_SOURCES.map((pattern) => `**/${pattern}`),
        ],
        provide: { dshKit: options },
      },
    }),
  };
}
