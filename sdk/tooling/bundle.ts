// The only module that calls tsup.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Options } from 'tsup';
import { KitError } from '../contracts/kit-error.ts';
import { OUT_DIR } from './build-layout.ts';
import { type EsbuildPlugin, inlineStyles, STYLES_NAMESPACE } from './inline-styles.ts';
import { kitPath } from './kit-paths.ts';

export interface BundleRequest {
  dir: string;
  /** Source file by output name, both relative. */
  entries: Record<string, string>;
  half: 'host' | 'client';
  /** Package names, which cover their subpaths, or patterns with one `*`. */
  external: string[];
  banner: string;
  footer?: string;
  /** Given with an import that cannot be resolved. */
  unresolvedFix: string;
}

export interface Bundle {
  /** By absolute path. Nothing has been written. */
  outputs: Map<string, Uint8Array>;
  /** Every file that was read, relative to the plugin, with forward slashes. */
  inputs: string[];
  warnings: string[];
}

interface CompilerMessage {
  text: string;
  location: { file: string; line: number; column: number; lineText: string } | null;
}

const ASSETS = ['.svg', '.png', '.jpg', '.jpeg', '.gif', '.webp', '.woff', '.woff2', '.ttf', '.otf', '.eot'];
const MAX_ERRORS_SHOWN = 10;

const HALVES = {
  host: { format: 'esm', platform: 'node', target: 'node22' },
  client: {
    format: 'cjs',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    env: { NODE_ENV: 'production' },
  },
} satisfies Record<string, Options>;

function describe({ text, location }: CompilerMessage): string {
  if (!location) return text;
  // esbuild counts columns in bytes, from zero.
  const column = Buffer.from(location.lineText).toString('utf8', 0, location.column).length + 1;
  return `${location.file}:${location.line}:${column}: ${text}`;
}

function compileError(errors: CompilerMessage[], { half, unresolvedFix }: BundleRequest): KitError {
  const lines = errors.slice(0, MAX_ERRORS_SHOWN).map(describe);
  if (errors.length > lines.length) lines.push(`and ${errors.length - lines.length} more`);
  const unresolved = errors.some(({ text }) => text.startsWith('Could not resolve'));
  const fix = unresolved ? unresolvedFix : 'Correct the source at the position given.';
  return new KitError('plugin', `The ${half} half does not compile:\n  ${lines.join('\n  ')}`, fix);
}

/** A plugin that has not been installed yet is built with the SDK of the running kit. */
const runningKitAsFallback: EsbuildPlugin = {
  name: 'running-kit-as-fallback',
  setup(esbuild): void {
    esbuild.onResolve({ filter: /^(dsh-plugin-kit|typebox)(\/|$)/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData === runningKitAsFallback) return undefined;
      const from = (dir: string): ReturnType<typeof esbuild.resolve> =>
        esbuild.resolve(path, { kind, resolveDir: dir, pluginData: runningKitAsFallback });
      const own = await from(resolveDir);
      return own.errors.length === 0 ? own : from(kitPath());
    });
  },
};

/** tsup prints a line about a failed build even when told to be silent. */
const printNothing: NonNullable<Options['plugins']>[number] = {
  name: 'print-nothing',
  buildStart(): void {
    this.logger.error = () => {};
  },
};

/** Takes the outputs away from tsup, which would write them in place while a host may be reading. */
function collectInto(bundle: Bundle, errors: CompilerMessage[]): EsbuildPlugin {
  return {
    name: 'collect',
    setup(esbuild): void {
      esbuild.onEnd((result) => {
        errors.push(...result.errors);
        bundle.warnings = result.warnings.map(describe);
        const inputs = Object.keys(result.metafile?.inputs ?? {});
        bundle.inputs.push(...inputs.filter((input) => !input.startsWith(`${STYLES_NAMESPACE}:`)));
        for (const { path, contents } of result.outputFiles?.splice(0) ?? []) bundle.outputs.set(path, contents);
      });
    },
  };
}

/** Bundles in memory. The compiler process stays up between calls, so a rebuild is quick. */
export async function bundle(request: BundleRequest): Promise<Bundle> {
  const { dir, entries, half, external, banner, footer } = request;
  const result: Bundle = { outputs: new Map(), inputs: [], warnings: [] };
  const errors: CompilerMessage[] = [];
  const tsconfig = join(dir, 'tsconfig.json');
  try {
    await build({
      ...HALVES[half],
      // The real format is set below. With any other here, tsup takes externals from the working directory, which
      // need not be the plugin's, and looks at every import in JavaScript, which makes a build half as long again.
      format: 'iife',
      entry: Object.fromEntries(Object.entries(entries).map(([name, source]) => [name, join(dir, source)])),
      outDir: join(dir, OUT_DIR),
      outExtension: () => ({ js: '.js' }),
      banner: { js: banner },
      footer: { js: footer ?? '' },
      loader: Object.fromEntries(ASSETS.map((extension) => [extension, 'dataurl'])),
      sourcemap: true,
      splitting: false,
      config: false,
      silent: true,
      removeNodeProtocol: false,
      esbuildOptions(options): void {
        options.format = HALVES[half].format;
        options.absWorkingDir = dir;
        options.external = external;
        options.tsconfig = existsSync(tsconfig) ? tsconfig : undefined;
        options.tsconfigRaw = existsSync(tsconfig) ? undefined : {};
        options.jsx = 'automatic';
        options.sourcemap = 'linked';
        options.sourcesContent = false;
        options.logLevel = 'silent';
        // The SDK's own chunks import each other for order alone, which is nothing for an author to act on.
        options.logOverride = { 'ignored-bare-import': 'silent' };
      },
      plugins: [printNothing],
      esbuildPlugins: [runningKitAsFallback, inlineStyles(dir, result.inputs), collectInto(result, errors)],
    });
  } catch (thrown) {
    throw errors.length > 0 ? compileError(errors, request) : thrown;
  }
  return result;
}
