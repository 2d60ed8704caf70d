import type { Edit, Point } from '@vscode/tree-sitter-wasm';
import { lineAt } from '../finding.js';

/** Lines that must agree before two versions count as back in step. */
const ANCHOR_LINES = 3;
const FURTHEST_LOOK = 400;

function nextAgreement(
  old: readonly string[],
  from: number,
  now: readonly string[],
  to: number,
): [number, number] {
  for (let distance = 1; distance < FURTHEST_LOOK; distance += 1) {
    for (let removed = 0; removed <= distance; removed += 1) {
      const [i, j] = [from + removed, to + distance - removed];
      let agreed = 0;
      while (agreed < ANCHOR_LINES && i + agreed < old.length && old[i + agreed] === now[j + agreed])
        agreed += 1;
      if (agreed === ANCHOR_LINES) return [i, j];
    }
  }
  return [old.length, now.length];
}

const lengthOf = (lines: readonly string[], from: number, to: number): number =>
  lines.slice(from, to).reduce((sum, line) => sum + line.length + 1, 0);

const STRIDE = 256;

/** The length of the whole lines that two texts start with, and of those that they then end with. */
function commonEnds(a: string, b: string): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head + STRIDE <= most && a.slice(head, head + STRIDE) === b.slice(head, head + STRIDE))
    head += STRIDE;
  head = a.slice(0, head).lastIndexOf('\n') + 1;
  const piece = (text: string): string => text.slice(text.length - tail - STRIDE, text.length - tail);
  while (head + tail + STRIDE <= most && piece(a) === piece(b)) tail += STRIDE;
  return [head, tail === 0 ? 0 : a.length - a.indexOf('\n', a.length - tail) - 1];
}

/**
 * Whole-line edits that turn one text into another, to be applied in order. Both texts end in a newline.
 * They need not be the smallest: they only tell the parser what it may reuse.
 */
export function editsBetween(oldText: string, newText: string): Edit[] {
  const [head, tail] = commonEnds(oldText, newText);
  const linesOf = (text: string): string[] =>
    text
      .slice(head, text.length - tail)
      .split('\n')
      .slice(0, -1);
  const [old, now] = [linesOf(oldText), linesOf(newText)];
  const firstRow = lineAt(oldText, head) - 1;
  const rowStart = (row: number): Point => ({ row: firstRow + row, column: 0 });
  const edits: Edit[] = [];
  let [from, to, index] = [0, 0, head];
  while (from < old.length || to < now.length) {
    if (old[from] === now[to]) {
      index += (now[to]?.length ?? 0) + 1;
      from += 1;
      to += 1;
      continue;
    }
    const [oldEnd, newEnd] = nextAgreement(old, from, now, to);
    const newEndIndex = index + lengthOf(now, to, newEnd);
    edits.push({
      startIndex: index,
      oldEndIndex: index + lengthOf(old, from, oldEnd),
      newEndIndex,
      startPosition: rowStart(to),
      oldEndPosition: rowStart(to + oldEnd - from),
      newEndPosition: rowStart(newEnd),
    });
    [from, to, index] = [oldEnd, newEnd, newEndIndex];
  }
  return edits;
}
