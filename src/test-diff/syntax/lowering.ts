/** Describes how a language is lowered: how the nodes of its tree-sitter grammar become those of `node.ts`. */
import { NOTHING, type Node } from './node.js';

/** A node of the grammar whose named children are already lowered. */
export interface RawNode {
  readonly source: string;
  readonly parts: readonly Node[];
  /** The grammar's field name for each part, such as `condition` or `body`. */
  readonly fields: readonly (string | null)[];
  /** The keywords and operators among its children. */
  readonly tokens: readonly string[];
  /** The text of the whole file, and where this node ends in it. */
  readonly file: string;
  readonly end: number;
}

export type LoweringRule = (raw: RawNode) => Node;

export interface Lowering {
  /** By the grammar's node type. A node without a rule becomes a `name` if it has no children, and else an `op`. */
  readonly rules: ReadonlyMap<string, LoweringRule>;
  /** The node types whose children are statements. */
  readonly blocks: ReadonlySet<string>;
  /** The node types that are left out, such as comments. */
  readonly ignored: ReadonlySet<string>;
  /** The node types that keep their keywords and punctuation as parts, each an `op` without operands. */
  readonly tokenLists?: ReadonlySet<string> | undefined;
  /** Matches a statement whose meaning depends on text outside it, as with a heredoc. Its node is never reused. */
  readonly dependsOnOutsideText?: RegExp;
}

/** Returns `NOTHING` if the node has no such field. */
export const getField = (raw: RawNode, name: string): Node => raw.parts[raw.fields.indexOf(name)] ?? NOTHING;

/** Returns all the parts of a field that repeats. With null, returns the parts that are in no field. */
export function getFields(raw: RawNode, name: string | null): Node[] {
  return raw.parts.filter((_, index) => raw.fields[index] === name);
}
