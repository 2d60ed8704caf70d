import type { Language as Grammar, Tree } from '@vscode/tree-sitter-wasm';
import { named, node, withSource, type Node } from './node.js';
import type { Lowering } from './rules.js';

export const DEEPEST_NESTING = 600;

export class NestedTooDeeply extends Error {}

/** Statements already lowered, by their text. Most of a file is the same as in its last version. */
export type Statements = Map<string, { readonly type: number; readonly lowered: Node }>;

const PUNCTUATION = new Set(['(', ')', '[', ']', '{', '}', ',', ';', '.', ':', '"', "'", '`', '\n']);

/** Types that have no children in any grammar, and are half of all nodes. */
const LEAF = /^(((property|field|type)_)?identifier|string_fragment|number|true|false)$/;

export interface Lowerer {
  (tree: Tree, file: string, statements: Statements): Node;
}

export function createLowerer(grammar: Grammar, lowering: Lowering): Lowerer {
  // Each question put to the cursor crosses into WebAssembly, so ask for the type's number alone.
  const types = Array.from({ length: grammar.nodeTypeCount }, (_, id) => {
    const name = grammar.nodeTypeForId(id) ?? '';
    return {
      name,
      isNamed: grammar.nodeTypeIsNamed(id),
      rule: lowering.rules.get(name),
      isBlock: lowering.blocks.has(name),
      isIgnored: lowering.ignored.has(name),
      isLeaf: LEAF.test(name),
      isFlat: lowering.flat?.has(name) === true,
    };
  });

  return (tree, file, statements) => {
    const cursor = tree.walk();

    function lowerStatement(id: number, start: number, depth: number): Node {
      const source = file.slice(start, cursor.endIndex);
      const known = statements.get(source);
      if (known?.type === id) return known.lowered;
      const lowered = lower(id, start, start, depth);
      if (!lowering.reachesOutside?.test(source)) statements.set(source, { type: id, lowered });
      return lowered;
    }

    /** Equal leaves are one node, for as long as statements are shared. */
    function leaf(type: number, source: string, end: number): Node {
      const known = statements.get(source);
      if (known?.type === type) return known.lowered;
      const made =
        types[type]?.rule?.({ source, parts: [], fields: [], tokens: [], file, end }) ?? named(source);
      const lowered = withSource(made, source);
      if (!known) statements.set(source, { type, lowered });
      return lowered;
    }

    function lower(id: number, start: number, origin: number, depth: number): Node {
      if (depth > DEEPEST_NESTING) throw new NestedTooDeeply();
      const type = types[id];
      const end = cursor.endIndex;
      const source = file.slice(start, end);
      if (type?.isLeaf) return leaf(id, source, end);
      const parts: Node[] = [];
      const fields: (string | null)[] = [];
      const tokens: string[] = [];
      const offsets: number[] = [];
      if (cursor.gotoFirstChild()) {
        do {
          const childId = cursor.nodeTypeId;
          const child = types[childId];
          if (!child || child.isIgnored) continue;
          if (!child.isNamed) {
            if (type?.isFlat) parts.push(node('op', child.name));
            else if (!PUNCTUATION.has(child.name)) tokens.push(child.name);
          } else if (type?.isBlock) {
            const childStart = cursor.startIndex;
            offsets.push(childStart - origin);
            parts.push(lowerStatement(childId, childStart, depth + 1));
          } else {
            if (type?.rule) fields.push(cursor.currentFieldName);
            parts.push(lower(childId, cursor.startIndex, origin, depth + 1));
          }
        } while (cursor.gotoNextSibling());
        cursor.gotoParent();
      }
      if (type?.isBlock) {
        const block = node('block', '', parts, source, offsets);
        return type.rule?.({ source, parts: [block], fields, tokens, file, end }) ?? block;
      }
      const made =
        type?.rule?.({ source, parts, fields, tokens, file, end }) ??
        (parts.length === 0 ? named(source) : node('op', [type?.name, ...tokens].join(' '), parts));
      // An array that was pushed to holds spare room, and nodes are kept for long.
      return node(made.kind, made.text, made.parts.slice(), source, made.offsets);
    }

    try {
      return lower(cursor.nodeTypeId, 0, 0, 0);
    } finally {
      cursor.delete();
    }
  };
}
