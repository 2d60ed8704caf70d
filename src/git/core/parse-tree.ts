/**
 * Parses git's tree objects. Two versions of a tree share most of their entries, so entries are compared as
 * bytes, and only those that differ are decoded.
 */
import { corruptObjectError } from './errors.js';
import { decodePath } from './decode-path.js';

export const FILE = '100644';
export const EXECUTABLE = '100755';
export const SYMLINK = '120000';
/** A submodule's id is a commit of another repository, so it is never read. */
export const SUBMODULE = '160000';
export const FOLDER = '040000';

export type FileMode = typeof FILE | typeof EXECUTABLE | typeof SYMLINK | typeof SUBMODULE;

export interface TreeEntry {
  readonly name: string;
  readonly id: string;
  readonly mode: FileMode | typeof FOLDER;
}

/**
 * A tree whose entries have been located and checked, but not decoded. Each is `<octal mode> <name>\0<raw
 * id>`.
 */
export interface Tree {
  readonly body: Buffer;
  readonly idBytes: number;
  /** The offset of each entry in `body`, followed by the offset at which the last one ends. */
  readonly starts: readonly number[];
  readonly nameStarts: readonly number[];
}

export const EMPTY_TREE: Tree = { body: Buffer.alloc(0), idBytes: 0, starts: [0], nameStarts: [] };

const SPACE = 32;
const SLASH = 47;
const ZERO = 48;

const isOctalDigit = (byte = 0): boolean => byte >= ZERO && byte < ZERO + 8;

/**
 * Throws for a malformed entry or a repeated name. Entries that are merely out of order do no harm, and are
 * accepted.
 */
export function parseTree(id: string, body: Buffer): Tree {
  const starts = [0];
  const nameStarts: number[] = [];
  const tree = { body, idBytes: id.length / 2, starts, nameStarts };
  let isSorted = true;
  for (let start = 0; start < body.length;) {
    let at = start;
    while (isOctalDigit(body[at])) at++;
    if (at === start || at > start + 7 || body[at] !== SPACE)
      throw corruptObjectError(id, 'an entry has no valid mode');
    const nameStart = ++at;
    while (at < body.length && body[at] !== 0 && body[at] !== SLASH) at++;
    start = at + 1 + tree.idBytes;
    if (at === nameStart || body[at] !== 0 || start > body.length) {
      throw corruptObjectError(id, 'an entry is cut short, or has no valid name');
    }
    starts.push(start);
    const index = nameStarts.push(nameStart) - 1;
    if (index > 0 && compareNames(tree, index - 1, tree, index) >= 0) isSorted = false;
  }
  if (!isSorted && new Set(listTreeEntries(tree).map(({ name }) => name)).size < nameStarts.length) {
    throw corruptObjectError(id, 'two entries have the same name');
  }
  return tree;
}

/**
 * Reduces mode bits to the few modes that git knows. Only the kind and the owner's execute bit count, so
 * 100664 is 100644.
 */
export function toCanonicalMode(bits: number): TreeEntry['mode'] {
  const kind = bits & 0o170000;
  if (kind === 0o100000) return bits & 0o100 ? EXECUTABLE : FILE;
  if (kind === 0o040000) return FOLDER;
  return kind === 0o120000 ? SYMLINK : SUBMODULE;
}

function readMode({ body, starts }: Tree, index: number): TreeEntry['mode'] {
  let bits = 0;
  for (let at = starts[index] ?? 0; body[at] !== SPACE; at++) bits = bits * 8 + (body[at] ?? 0) - ZERO;
  return toCanonicalMode(bits);
}

function decodeEntry(tree: Tree, index: number): TreeEntry {
  const end = tree.starts[index + 1] ?? 0;
  return {
    name: decodePath(tree.body, tree.nameStarts[index], end - tree.idBytes - 1),
    id: tree.body.toString('hex', end - tree.idBytes, end),
    mode: readMode(tree, index),
  };
}

export function listTreeEntries(tree: Tree): TreeEntry[] {
  return tree.nameStarts.map((_, index) => decodeEntry(tree, index));
}

/**
 * Compares entry `i` of `a` with entry `j` of `b` in git's order: by bytes, as if a folder's name ended in a
 * slash.
 */
function compareNames(a: Tree, i: number, b: Tree, j: number): number {
  let atA = a.nameStarts[i] ?? 0;
  let atB = b.nameStarts[j] ?? 0;
  for (; a.body[atA] === b.body[atB] && a.body[atA] !== 0; atA++) atB++;
  const nextA = a.body[atA] || (readMode(a, i) === FOLDER ? SLASH : 0);
  const nextB = b.body[atB] || (readMode(b, j) === FOLDER ? SLASH : 0);
  return nextA - nextB;
}

/** Counts the entries from `i` in `a` that equal those from `j` in `b`. */
function countSameEntries(a: Tree, i: number, b: Tree, j: number): number {
  const { body, starts } = a;
  let at = starts[i] ?? 0;
  const [other, shift] = [b.body, (b.starts[j] ?? 0) - at];
  const end = Math.min(body.length, other.length - shift);
  while (at < end && body[at] === other[at + shift]) at++;
  let count = 0;
  while ((starts[i + count + 1] ?? Infinity) <= at) count++;
  return count;
}

/** Returns the entries that are only in `a`, and those that are only in `b`. */
export function listDifferingEntries(a: Tree, b: Tree): [TreeEntry[], TreeEntry[]] {
  const onlyA: TreeEntry[] = [];
  const onlyB: TreeEntry[] = [];
  let i = 0;
  let j = 0;
  while (i < a.nameStarts.length && j < b.nameStarts.length) {
    const same = countSameEntries(a, i, b, j);
    if (same > 0) {
      i += same;
      j += same;
    } else if (compareNames(a, i, b, j) < 0) onlyA.push(decodeEntry(a, i++));
    else onlyB.push(decodeEntry(b, j++));
  }
  while (i < a.nameStarts.length) onlyA.push(decodeEntry(a, i++));
  while (j < b.nameStarts.length) onlyB.push(decodeEntry(b, j++));
  return [onlyA, onlyB];
}
