/** Runs tree-sitter. Requests and replies are plain data, so that this can be done in a thread of its own. */
import { createRequire } from 'node:module';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { memoize } from '../../base/memoize.js';
import { lazy } from '../syntax/cache.js';
import { createFlattener, NestedTooDeeplyError, type Flatten, type NodeTypeSets } from './flatten.js';

export interface TreeRequest {
  /** It must end in a newline. */
  readonly text: string;
  readonly grammar: string;
  readonly typeSets: NodeTypeSets;
  readonly needsNames: boolean;
}

/** The names of a grammar's node types and fields, by their ids. */
export interface GrammarNames {
  readonly types: readonly string[];
  readonly fields: readonly (string | null)[];
}

export type TreeReply =
  | { readonly records: Int32Array; readonly names: GrammarNames | undefined }
  | { readonly reason: string };

export type ReadTree = (request: TreeRequest) => Promise<TreeReply>;

interface LoadedGrammar {
  readonly parser: TreeSitter.Parser;
  readonly names: GrammarNames;
  readonly flatten: Flatten;
}

// The package looks for its WebAssembly beside its own script, so it must be loaded from outside the bundle.
const requirePackage = createRequire(import.meta.url);
const locateFile = (file: string): string => requirePackage.resolve(`@vscode/tree-sitter-wasm/wasm/${file}`);

const loadTreeSitter = lazy(async () => {
  const library: typeof TreeSitter = requirePackage('@vscode/tree-sitter-wasm');
  await library.Parser.init({ locateFile });
  return library;
});

/** A grammar is loaded once for the whole process. */
const loadGrammar = memoize(
  async ({ grammar: name, typeSets }: TreeRequest): Promise<LoadedGrammar> => {
    const library = await loadTreeSitter();
    const grammar = await library.Language.load(locateFile(`tree-sitter-${name}.wasm`));
    const types = Array.from({ length: grammar.nodeTypeCount }, (_, id) => grammar.nodeTypeForId(id) ?? '');
    const parser = new library.Parser().setLanguage(grammar);
    return {
      parser,
      names: { types, fields: grammar.fields },
      flatten: createFlattener(grammar, types, typeSets),
    };
  },
  ({ grammar }) => grammar,
);

function findErrorLine(node: TreeSitter.Node): number {
  let innermost = node;
  for (;;) {
    const child = innermost.children.find((candidate) => candidate?.hasError);
    if (!child) return innermost.startPosition.row + 1;
    innermost = child;
  }
}

export const readTree: ReadTree = async (request) => {
  const { parser, names, flatten } = await loadGrammar(request);
  const tree = parser.parse(request.text);
  if (!tree) throw new Error('The parser has no grammar.');
  const cursor = tree.walk();
  try {
    if (tree.rootNode.hasError)
      return { reason: `cannot be parsed near line ${findErrorLine(tree.rootNode)}` };
    return { records: flatten(cursor), names: request.needsNames ? names : undefined };
  } catch (error) {
    if (error instanceof NestedTooDeeplyError) return { reason: error.message };
    throw error;
  } finally {
    // These live in WebAssembly memory, and must be deleted by hand.
    cursor.delete();
    tree.delete();
  }
};
