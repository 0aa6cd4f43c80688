// The loader fetches one script and nothing beside it, so a stylesheet has to travel inside the script.
// tsup can do this too, but runs any PostCSS configuration it finds, and `check` must run no code of the plugin's.
import { basename } from 'node:path';
import type { Options } from 'tsup';
import { relativePosix } from './portable-paths.ts';

export type EsbuildPlugin = NonNullable<Options['esbuildPlugins']>[number];

export const STYLES_NAMESPACE = 'styles';

type Build = Parameters<EsbuildPlugin['setup']>[0];
type Loaded = Awaited<ReturnType<Parameters<Build['onLoad']>[1]>>;

async function loadStylesheet(build: Build, path: string, inputs: string[]): Promise<Loaded> {
  const { absWorkingDir, outdir, loader } = build.initialOptions;
  try {
    const { outputFiles, metafile, warnings } = await build.esbuild.build({
      entryPoints: [path],
      absWorkingDir,
      outdir,
      loader: { ...loader, '.css': 'css' },
      bundle: true,
      minify: true,
      write: false,
      metafile: true,
      logLevel: 'silent',
    });
    inputs.push(...Object.keys(metafile.inputs));
    const css = JSON.stringify(outputFiles.find((file) => file.path.endsWith('.css'))?.text ?? '');
    // The loader gives a plugin the style elements that appear while its script runs.
    return { contents: `document.head.appendChild(document.createElement('style')).textContent = ${css};`, warnings };
  } catch (failure) {
    // Rethrown, they would be placed at the import and not in the stylesheet.
    const { errors } = failure as NonNullable<Loaded>;
    if (!errors) throw failure;
    return { errors };
  }
}

/** Turns `import './a.css'` into code that adds a style element. Each stylesheet read is added to `inputs`. */
export function inlineStyles(dir: string, inputs: string[]): EsbuildPlugin {
  return {
    name: 'inline-styles',
    setup(build): void {
      build.onResolve({ filter: /\.css$/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData === STYLES_NAMESPACE) return undefined;
        if (build.initialOptions.platform !== 'browser' || path.endsWith('.module.css')) {
          return {
            errors: [{ text: `${basename(path)}: only plain CSS can be imported, and only by the client half` }],
          };
        }
        const found = await build.resolve(path, { kind, resolveDir, pluginData: STYLES_NAMESPACE });
        if (found.errors.length > 0 || found.external) return found;
        // tsup takes any path that ends in ".css".
        return { path: `${relativePosix(dir, found.path)}.js`, namespace: STYLES_NAMESPACE, pluginData: found.path };
      });

      build.onLoad({ filter: /./, namespace: STYLES_NAMESPACE }, ({ pluginData }) =>
        loadStylesheet(build, pluginData as string, inputs),
      );
    },
  };
}
