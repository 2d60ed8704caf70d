import { createRequire } from 'node:module';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { boundedCache } from '../bounded-cache.js';
import { editsBetween } from './edits.js';
import { createLowerer, DEEPEST_NESTING, NestedTooDeeply, type Lowerer, type Statements } from './lower.js';
import type { Node } from './node.js';
import type { Lowering } from './rules.js';

interface Engine {
  readonly parser: TreeSitter.Parser;
  readonly lower: Lowerer;
}

let runtime: Promise<typeof TreeSitter> | undefined;
const engines = new Map<string, Promise<Engine>>();

async function loadEngine(name: string, lowering: Lowering): Promise<Engine> {
  // The package finds its WebAssembly beside its own script, so it has to stay outside the bundle.
  const load = createRequire(import.meta.url);
  runtime ??= (async () => {
    const library: typeof TreeSitter = load('@vscode/tree-sitter-wasm');
    await library.Parser.init();
    return library;
  })();
  const { Language, Parser } = await runtime;
  const grammar = await Language.load(load.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`));
  return { parser: new Parser().setLanguage(grammar), lower: createLowerer(grammar, lowering) };
}

/** Characters of source whose trees are kept, and that are lowered before shared statements are forgotten. */
const KEPT_TREES = 3_000_000;
const KEPT_STATEMENTS = 40_000_000;
/** The parser copies what it is given each time it jumps, and it jumps over all that it reuses. */
const CHUNK = 1536;

export type Parsed = { readonly root: Node } | { readonly reason: string };

export interface SyntaxReader {
  parse(path: string, text: string, grammar: string, lowering: Lowering): Promise<Parsed>;
  close(): void;
}

function firstErrorLine(root: TreeSitter.Node): number {
  let at = root;
  for (;;) {
    const inner = at.children.find((child) => child?.hasError);
    if (!inner) return at.startPosition.row + 1;
    at = inner;
  }
}

/** Parses each version of a file as an edit of the last one seen, and lowers only the statements that are new. */
export function createSyntaxReader(): SyntaxReader {
  const trees = boundedCache<{ tree: TreeSitter.Tree; text: string }>(KEPT_TREES, ({ tree }) =>
    tree.delete(),
  );
  const statementsByGrammar = new Map<string, Statements>();
  const lastByName = new Map<string, string>();
  let lowered = 0;

  function treeOf({ parser }: Engine, key: string, namesake: string, text: string): TreeSitter.Tree {
    const input = (index: number): string => text.slice(index, index + CHUNK);
    // A file that is new at this path may have been moved or copied from another.
    const own = trees.get(key);
    const previous = own ?? trees.get(lastByName.get(namesake) ?? '');
    lastByName.set(namesake, key);
    const edited = own?.tree ?? previous?.tree.copy();
    if (previous) for (const edit of editsBetween(previous.text, text)) edited?.edit(edit);
    let tree = parser.parse(input, edited);
    if (!own) edited?.delete();
    // Recovery from an error depends on what was reused, and the result must not depend on what came before.
    if (previous && tree?.rootNode.hasError) {
      tree.delete();
      tree = parser.parse(input);
    }
    if (!tree) throw new Error('The parser has no grammar.');
    trees.set(key, { tree, text }, text.length);
    return tree;
  }

  return {
    async parse(path, text, grammar, lowering) {
      const loading = engines.get(grammar) ?? loadEngine(grammar, lowering);
      engines.set(grammar, loading);
      const engine = await loading;
      const ended = text.endsWith('\n') ? text : `${text}\n`;
      const tree = treeOf(
        engine,
        `${grammar} ${path}`,
        `${grammar} ${/([^/]*\/index\.)?[^/]*$/.exec(path)?.[0]}`,
        ended,
      );
      if (tree.rootNode.hasError)
        return { reason: `cannot be parsed near line ${firstErrorLine(tree.rootNode)}` };

      lowered += text.length;
      if (lowered > KEPT_STATEMENTS) {
        statementsByGrammar.clear();
        lowered = 0;
      }
      const statements: Statements = statementsByGrammar.get(grammar) ?? new Map();
      statementsByGrammar.set(grammar, statements);
      try {
        return { root: engine.lower(tree, ended, statements) };
      } catch (error) {
        if (error instanceof NestedTooDeeply)
          return { reason: `is nested over ${DEEPEST_NESTING} levels deep` };
        throw error;
      }
    },
    close: () => trees.clear(),
  };
}
