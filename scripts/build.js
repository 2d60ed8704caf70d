// Builds dist/: the CLI, the GitHub Action, and the library with its type declarations.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

const { build } = await import('esbuild').catch(() => {
  console.error('recount cannot be built without its development dependencies.');
  console.error('To install it globally: npm ci && npm pack && npm install -g ./git-recount-*.tgz');
  process.exit(1);
});

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warning',
};

/**
 * Loads string-width only for text that is not plain ASCII, whose width is not simply its length. yargs imports three
 * copies of it, each of which sets up Unicode tables. This saves 17% of the CPU time of `gate stall`.
 */
const lazyStringWidth = {
  name: 'lazy-string-width',
  setup(bundler) {
    bundler.onResolve({ filter: /^string-width$/ }, ({ importer }) => ({
      path: createRequire(importer).resolve('string-width'),
      namespace: 'lazy',
    }));
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `export default (text, options) =>
        typeof text === 'string' && /^[ -~]*$/.test(text)
          ? text.length
          : require(${JSON.stringify(path)}).default(text, options);`,
      resolveDir: root,
    }));
  },
};

/**
 * The CLI is one script that holds one function, because V8 can cache the compiled code of that form (see
 * code-cache.js). A module in it is still evaluated only when it is imported.
 */
const cli = {
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/cli/main.js',
  format: 'cjs',
  // These are large, and few commands need them.
  external: [
    'isomorphic-git',
    '@vscode/tree-sitter-wasm',
    'hyparquet',
    'hyparquet-compressors',
    'read-excel-file',
    'fflate',
  ],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'scriptUrl' },
  banner: { js: '(function (require, scriptUrl) {' },
  footer: { js: '})' },
  // The default build of jsonc-parser loads its parts in a way that a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  minify: true,
  plugins: [lazyStringWidth],
};

const supervisor = {
  entryPoints: ['src/cli/terminal/supervisor.ts'],
  outfile: 'dist/cli/supervisor.cjs',
  format: 'cjs',
  supported: { 'dynamic-import': false },
};

const library = {
  entryPoints: { index: 'src/index.ts', action: 'src/cli/action/main.ts' },
  outdir: 'dist/library',
  format: 'esm',
  splitting: true,
  packages: 'external',
};

/** Each bundle looks for the script of the parser's thread in its own folder. */
const thread = {
  entryPoints: ['cli', 'library'].map((bundle) => ({
    in: 'src/test-diff/parser/tree-thread.ts',
    out: `${bundle}/tree-thread`,
  })),
  outdir: 'dist',
  format: 'esm',
  packages: 'external',
};

rmSync(join(root, 'dist'), { recursive: true, force: true });
await Promise.all([cli, supervisor, library, thread].map((options) => build({ ...shared, ...options })));

// esbuild escapes other characters than ASCII everywhere but in regular expressions. A single one makes Node read the
// whole script three times more slowly, at every start.
const script = join(root, cli.outfile);
const toEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync(script, readFileSync(script, 'utf8').replace(/[\u0080-\uffff]/g, toEscape));

const runNode = (...args) =>
  execFileSync(process.execPath, args, { cwd: root, stdio: ['ignore', 'ignore', 'inherit'] });
const { HEAP_FLAGS } = createRequire(import.meta.url)(join(root, supervisor.outfile));
runNode('scripts/code-cache.js', 'gate');
runNode(...HEAP_FLAGS, 'scripts/code-cache.js', 'audit');
runNode(
  'node_modules/typescript/bin/tsc',
  '--declaration',
  '--emitDeclarationOnly',
  '--noCheck',
  '--outDir',
  'dist/types',
);
