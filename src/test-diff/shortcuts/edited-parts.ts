/** Cuts out the parts of a file that a change edited. Searching those first spares most files from being scanned. */
import type { ChangedText } from '../compare/renames.js';
import { findEdits } from '../parser/edits.js';
import { SETUP_FILE } from './exits.js';
import type { SignRule } from './signs.js';

/** How many characters on either side of an edit are searched, since an edit can change what a nearby line does. */
const CONTEXT_LENGTH = 300;

export interface EditedFile extends ChangedText {
  readonly editedParts: string;
}

export function cutEditedParts(file: ChangedText): EditedFile {
  const { path, before, after } = file;
  if (SETUP_FILE.test(path) || before === '') return { ...file, editedParts: after };
  const parts = findEdits(`${before}\n`, `${after}\n`).map(({ newStart, newEnd }) =>
    after.slice(Math.max(0, newStart - CONTEXT_LENGTH), newEnd + CONTEXT_LENGTH),
  );
  return { ...file, editedParts: parts.join('\n') };
}

export function matchesNearEdit(file: EditedFile, rules: readonly SignRule[]): boolean {
  const { path, editedParts } = file;
  return rules.some(
    ({ files, pattern, mayHold }) =>
      editedParts !== '' &&
      files.test(path) &&
      editedParts.search(pattern) >= 0 &&
      (!mayHold || [...editedParts.matchAll(pattern)].some((match) => mayHold(match, file))),
  );
}

/** Removes ranges, which are in the order of the text, each with the blank space before it and the closers after it. */
export function removeRanges(
  text: string,
  ranges: readonly (readonly [start: number, end: number])[],
): string {
  const closers = /[);]*/y;
  let [kept, from] = ['', 0];
  for (const [start, end] of ranges) {
    if (end <= from) continue;
    kept += text.slice(from, start).trimEnd();
    closers.lastIndex = end;
    from = end + (closers.exec(text)?.[0].length ?? 0);
  }
  return kept + text.slice(from);
}
