// Builds dist/. The CLI is bundled with its dependencies, which cuts its start-up to about a third.
// The library leaves them out, and comes with type declarations.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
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
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warning',
};

rmSync(join(root, 'dist'), { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: { main: 'src/cli/main.ts', action: 'src/cli/action/main.ts' },
    outdir: 'dist/cli',
    external: ['isomorphic-git', '@vscode/tree-sitter-wasm'],
    minifyWhitespace: true,
    // Bundled CommonJS packages need a `require`.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  }),
  build({ ...shared, entryPoints: { index: 'src/index.ts' }, outdir: 'dist/library', packages: 'external' }),
]);

const tsc = join(root, 'node_modules/typescript/bin/tsc');
const flags = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', 'dist/types'];
execFileSync(process.execPath, [tsc, ...flags], { cwd: root, stdio: 'inherit' });
