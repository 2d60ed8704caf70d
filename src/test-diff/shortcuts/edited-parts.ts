/** Finds the parts of a file that a change edited. Searching those first spares most files from being scanned. */
import type { ChangedText } from '../compare/renames.js';
import { findEdits } from '../parser/edits.js';
import { SETUP_FILE } from './exits.js';
import type { SignRule } from './signs.js';

/** How many characters on either side of an edit are searched, since an edit can change what a nearby line does. */
const CONTEXT_LENGTH = 300;

/** A part of the new version of a file. */
export type Range = readonly [start: number, end: number];

export function listEditedRanges({ path, before, after }: ChangedText): Range[] {
  if (SETUP_FILE.test(path) || before === '') return [[0, after.length]];
  return findEdits(`${before}\n`, `${after}\n`).map(({ newStart, newEnd }) => [
    Math.max(0, newStart - CONTEXT_LENGTH),
    newEnd + CONTEXT_LENGTH,
  ]);
}

/** Returns what is left of a range without the holes, which must be in the order of their starts. */
export function subtractRanges([start, end]: Range, holes: readonly Range[]): Range[] {
  const rest: Range[] = [];
  let from = start;
  for (const [holeStart, holeEnd] of holes) {
    if (holeStart > from) rest.push([from, holeStart]);
    from = Math.max(from, holeEnd);
  }
  return from < end ? [...rest, [from, end]] : rest;
}

export function matchesInRanges(
  file: ChangedText,
  ranges: readonly Range[],
  rules: readonly SignRule[],
): boolean {
  const text = ranges.map((range) => file.after.slice(...range)).join('\n');
  return rules.some(
    ({ files, pattern, mayHold }) =>
      files.test(file.path) &&
      text.search(pattern) >= 0 &&
      (!mayHold || [...text.matchAll(pattern)].some((match) => mayHold(match, file))),
  );
}
