/**
 * Finds the edits between two versions of a file, so that what lies between them need not be read again. This is no
 * exact diff. It skips ahead while the texts agree, and where they differ, it looks for the nearest "anchor": a few lines
 * that both have.
 */

/** Whole lines of the old text, and those that replace them in the new one, as offsets. */
export interface Edit {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
}

/** An anchor is whole lines of at least this many characters. */
const ANCHOR_LENGTH = 80;
/** How many lines are tried as the start of an anchor, and how many characters ahead an anchor is looked for. */
const MAX_ANCHOR_TRIES = 40;
const MAX_LOOKAHEAD = 30_000;
/** Texts are compared in slices of this length first, which is faster than one character at a time. */
const SLICE_LENGTH = 512;

/** Returns the length of the whole lines that two texts start with in common. */
function measureCommonLines(a: string, b: string): number {
  const maxLength = Math.min(a.length, b.length);
  let length = 0;
  const getSlice = (text: string): string => text.slice(length, length + SLICE_LENGTH);
  while (length + SLICE_LENGTH <= maxLength && getSlice(a) === getSlice(b)) length += SLICE_LENGTH;
  while (length < maxLength && a.charCodeAt(length) === b.charCodeAt(length)) length += 1;
  return length === 0 ? 0 : a.lastIndexOf('\n', length - 1) + 1;
}

/**
 * Finds the first anchor of `text` that `other` has too, and returns its offset in each. Without one, returns their
 * ends.
 */
function findAnchor(text: string, other: string, lookahead: number): [inText: number, inOther: number] {
  const searched = other.slice(0, lookahead);
  let start = 0;
  for (let tries = 0; tries < MAX_ANCHOR_TRIES && start < text.length; tries += 1) {
    const anchor = text.slice(
      start,
      text.indexOf('\n', Math.min(start + ANCHOR_LENGTH, text.length - 1)) + 1,
    );
    if (searched.startsWith(anchor)) return [start, 0];
    const newlineBefore = searched.indexOf(`\n${anchor}`);
    if (newlineBefore >= 0) return [start, newlineBefore + 1];
    start = text.indexOf('\n', start) + 1;
  }
  return [text.length, other.length];
}

/** Returns how much of the start of each text must be replaced before the two agree again. */
function measureDifference(oldText: string, newText: string): [oldLength: number, newLength: number] {
  const [oldLength, newLength] = findAnchor(oldText, newText, MAX_LOOKAHEAD);
  // An anchor from the new text may be nearer. There is no use in looking further than the one already found.
  const lookahead = Math.min(MAX_LOOKAHEAD, oldLength + newLength + 2 * ANCHOR_LENGTH);
  const [otherNewLength, otherOldLength] = findAnchor(newText, oldText, lookahead);
  return oldLength + newLength <= otherOldLength + otherNewLength
    ? [oldLength, newLength]
    : [otherOldLength, otherNewLength];
}

/** Returns the edits that turn one text into the other, in order. Both texts must end in a newline. */
export function findEdits(before: string, after: string): Edit[] {
  const edits: Edit[] = [];
  let [oldEnd, newEnd] = [0, 0];
  for (;;) {
    const commonLength = measureCommonLines(before.slice(oldEnd), after.slice(newEnd));
    const [oldStart, newStart] = [oldEnd + commonLength, newEnd + commonLength];
    if (oldStart === before.length && newStart === after.length) return edits;
    const [oldLength, newLength] = measureDifference(before.slice(oldStart), after.slice(newStart));
    [oldEnd, newEnd] = [oldStart + oldLength, newStart + newLength];
    edits.push({ oldStart, oldEnd, newStart, newEnd });
  }
}
