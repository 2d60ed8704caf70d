/** Writes a tree-sitter tree as a flat list of numbers, which can be sent from the parser's thread. `lower.ts` reads it. */
import type { Language as Grammar, TreeCursor } from '@vscode/tree-sitter-wasm';
import type { Lowering } from '../syntax/lowering.js';

/** A node is a record of five numbers, followed by the records of its children. These are the positions in a record. */
export const SLOT = { type: 0, field: 1, start: 2, end: 3, childCount: 4 };
export const RECORD_LENGTH = 5;
/** In place of a count of children: the node is a keyword or an operator. */
export const TOKEN = -1;

const MAX_DEPTH = 600;
export const TOO_DEEP = `is nested over ${MAX_DEPTH} levels deep`;

/** Its message follows the file's path. */
export class NestedTooDeeplyError extends Error {}

/** The part of a language's lowering that is plain data, and so can be sent to a thread. */
export type NodeTypeSets = Pick<Lowering, 'blocks' | 'ignored' | 'tokenLists'>;

const PUNCTUATION = new Set(['(', ')', '[', ']', '{', '}', ',', ';', '.', ':', '"', "'", '`', '\n']);

/** Matches the commonest node types that have no children in any grammar. */
export const LEAF_TYPE = /^(((property|field|type)_)?identifier|string_fragment|number|true|false)$/;

/** `cursor` must be on the root of a tree. */
export type Flatten = (cursor: TreeCursor) => Int32Array;

export function createFlattener(grammar: Grammar, typeNames: readonly string[], sets: NodeTypeSets): Flatten {
  const types = typeNames.map((name, typeId) => ({
    isNamed: grammar.nodeTypeIsNamed(typeId),
    isPunctuation: PUNCTUATION.has(name),
    isBlock: sets.blocks.has(name),
    isIgnored: sets.ignored.has(name),
    isLeaf: LEAF_TYPE.test(name),
    keepsPunctuation: sets.tokenLists?.has(name) === true,
  }));

  return (cursor) => {
    const records: number[] = [];

    /** Returns how many children were written. */
    function writeChildren(typeId: number, depth: number): number {
      const type = types[typeId];
      let count = 0;
      if (type?.isLeaf || !cursor.gotoFirstChild()) return count;
      do {
        const childTypeId = cursor.nodeTypeId;
        const child = types[childTypeId];
        if (!child || child.isIgnored || (!child.isNamed && child.isPunctuation && !type?.keepsPunctuation))
          continue;
        count += 1;
        if (child.isNamed) writeNode(childTypeId, cursor.startIndex, type?.isBlock === true, depth + 1);
        else records.push(childTypeId, 0, 0, 0, TOKEN);
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      return count;
    }

    function writeNode(typeId: number, start: number, isStatement: boolean, depth: number): void {
      if (depth > MAX_DEPTH) throw new NestedTooDeeplyError(TOO_DEEP);
      const record = records.length;
      records.push(typeId, isStatement ? 0 : cursor.currentFieldId, start, cursor.endIndex, 0);
      records[record + SLOT.childCount] = writeChildren(typeId, depth);
    }

    writeNode(cursor.nodeTypeId, 0, false, 0);
    return new Int32Array(records);
  };
}
