/**
 * Works out which statements of a file need not be parsed again, because its last version had them too. They are cut
 * out of the text that tree-sitter is given, and `lower.ts` puts their old nodes back.
 *
 * A run of statements is cut out only if it is unchanged up to the start of the next statement in its block. That one
 * stays, and so comes to stand in the run's place. If the parser finds a statement there, in the same type of block, the
 * run would have been read as it was before. If it does not, the whole file must be parsed.
 */
import type { Node } from '../syntax/node.js';
import { findEdits } from './edits.js';

/** A block as the grammar has it. Like a node, it has no position of its own, and versions of a file can share it. */
export interface Block {
  /** The grammar's node type. It is undefined if keywords stand between the statements, so that none can be cut out. */
  readonly type: string | undefined;
  readonly statements: readonly Node[];
  /** Where each statement starts, counted from the start of the statement that holds the block. */
  readonly offsets: readonly number[];
  /** The outermost blocks in each statement. */
  readonly innerBlocks: readonly (readonly Block[])[];
}

/** The statements of an old block from index `from` up to index `to`, which stays. */
export interface Omission {
  readonly block: Block;
  readonly from: number;
  readonly to: number;
  /** Where they start and end in the new text. */
  readonly start: number;
  readonly end: number;
}

/** Returns the indentation of what starts at an offset, or undefined if that is not first on its line. */
function measureIndent(text: string, offset: number): number | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start -= 1;
  return start === 0 || text[start - 1] === '\n' ? offset - start : undefined;
}

/** `blocks` are the outermost blocks of `before`. The omissions are in the order of the text. */
export function findOmissions(
  blocks: readonly Block[],
  before: string,
  after: string,
  dependsOnOutsideText: RegExp | undefined,
): Omission[] {
  const edits = findEdits(before, after);
  const omissions: Omission[] = [];
  /** The first edit that the walk has not passed. */
  let editIndex = 0;

  /** Returns the index of the last statement that can stand in for those from `from` on, or else `from`. */
  function findStandIn({ type, offsets }: Block, origin: number, from: number): number {
    const getStart = (index: number): number => origin + (offsets[index] ?? Infinity);
    const start = getStart(from);
    while ((edits[editIndex]?.oldEnd ?? Infinity) <= start) editIndex += 1;
    const unchangedEnd = edits[editIndex]?.oldStart ?? before.length;
    const indent = measureIndent(before, start);
    if (type === undefined || indent === undefined || indent !== measureIndent(before, getStart(0)))
      return from;
    // A statement that starts with a bracket or an operator may continue an edited one, where its stand-in would not.
    const startsWithWord = /\w/.test(before.charAt(start));
    let standIn = from;
    for (let index = from + 1; getStart(index) < unchangedEnd; index += 1) {
      const next = getStart(index);
      if (measureIndent(before, next) !== indent) break;
      if (dependsOnOutsideText?.test(before.slice(getStart(index - 1), next))) break;
      if (startsWithWord || before[next] === before[start]) standIn = index;
    }
    return standIn;
  }

  function visit(block: Block, origin: number): void {
    const getStart = (index: number): number => origin + (block.offsets[index] ?? 0);
    for (let from = 0; from < block.offsets.length;) {
      const to = findStandIn(block, origin, from);
      const { newEnd = 0, oldEnd = 0 } = edits[editIndex - 1] ?? {};
      const shift = newEnd - oldEnd;
      if (to > from)
        omissions.push({ block, from, to, start: getStart(from) + shift, end: getStart(to) + shift });
      for (const inner of block.innerBlocks[to] ?? []) visit(inner, getStart(to));
      from = to + 1;
    }
  }

  for (const block of blocks) visit(block, 0);
  return omissions;
}

/**
 * Whether an omission belongs in a new block, of this type and with its first statement at `firstStart`. Python's grammar
 * lets a wrong indentation pass, and then nests the lines below it in another way.
 */
export const fitsBlock = (
  { block, start }: Omission,
  type: string,
  text: string,
  firstStart: number,
): boolean => block.type === type && measureIndent(text, start) === measureIndent(text, firstStart);

export function applyOmissions(text: string, omissions: readonly Omission[]): string {
  const kept = omissions.map(({ start }, index) => text.slice(omissions[index - 1]?.end ?? 0, start));
  return kept.join('') + text.slice(omissions.at(-1)?.end ?? 0);
}
