/** Finds the parts of a file that a change edited. Searching those first spares most files from being scanned. */
import type { ChangedText } from '../compare/renames.js';
import { findEdits } from '../parser/edits.js';
import { SETUP_FILE } from './exits.js';
import type { SignRule } from './signs.js';

/** How many characters on either side of an edit are searched, since an edit can change what a nearby line does. */
const CONTEXT_LENGTH = 300;

/** A part of the new version of a file. */
export interface EditedPart {
  readonly start: number;
  readonly text: string;
}

export function listEditedParts({ path, before, after }: ChangedText): EditedPart[] {
  if (SETUP_FILE.test(path) || before === '') return [{ start: 0, text: after }];
  return findEdits(`${before}\n`, `${after}\n`).map(({ newStart, newEnd }) => {
    const start = Math.max(0, newStart - CONTEXT_LENGTH);
    return { start, text: after.slice(start, newEnd + CONTEXT_LENGTH) };
  });
}

/** `counts` is given the offset of a match in the file. */
export function matchesInParts(
  file: ChangedText,
  parts: readonly EditedPart[],
  rules: readonly SignRule[],
  counts: (offset: number) => boolean = () => true,
): boolean {
  return rules.some(
    ({ files, pattern, mayHold }) =>
      files.test(file.path) &&
      parts.some(
        ({ start, text }) =>
          text.search(pattern) >= 0 &&
          [...text.matchAll(pattern)].some(
            (match) => counts(start + match.index) && mayHold?.(match, file) !== false,
          ),
      ),
  );
}
