/**
 * Pairs the files that a change adds with those that it deletes, by the rules of `git diff -M`: first files with the
 * same content, then very similar files with the same name, then any files that are at least half alike.
 */
import { group } from 'd3-array';
import { sortedBy } from '../../base/order.js';

export interface NamedBlob {
  readonly path: string;
  readonly id: string;
}

/** What is kept of a file to compare it with others. */
export interface Fingerprint {
  readonly size: number;
  /** One number for each piece of the file, sorted. The low 7 bits are its length, and the others its hash. */
  readonly pieces: Uint32Array;
}

/** Where an added file came from, as paths of deleted files. */
export interface Rename {
  /** The file that `git diff -M` pairs it with. A deleted file is paired at most once. */
  readonly from?: string;
  /** The file that `git blame` follows its lines to, which is the closest, even if another file took that one. */
  readonly closest?: string;
}

const MIN_SIMILARITY = 0.5;
const MIN_SIMILARITY_BY_NAME = 0.75;
const MAX_IDENTICAL_SOURCES = 100;
const SOURCES_PER_FILE = 4;
/** git's default. With more pairs of files than this, it pairs them only by content and by name. */
const MAX_PAIRS = 1000 * 1000;
const MAX_PIECE_BYTES = 64;
const [LINE_FEED, RETURN] = [10, 13];

/** A piece is a line, or 64 bytes of a longer one. The return of a CRLF is left out. */
export function takeFingerprint(bytes: Buffer): Fingerprint {
  const pieces: number[] = [];
  let [hash, length] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === RETURN && bytes[at + 1] === LINE_FEED) continue;
    hash = Math.imul(hash ^ byte, 0x9e3779b1);
    if (++length < MAX_PIECE_BYTES && byte !== LINE_FEED && at + 1 < bytes.length) continue;
    pieces.push((hash & ~127) | length);
    hash = length = 0;
  }
  return { size: bytes.length, pieces: new Uint32Array(pieces).sort() };
}

/** Returns the share of the larger file that the smaller one also has, or 0 if that must be too little. */
function measureSimilarity(a: Fingerprint | undefined, b: Fingerprint | undefined): number {
  if (!a || !b) return 0;
  const larger = Math.max(a.size, b.size, 1);
  if (Math.min(a.size, b.size) < larger * MIN_SIMILARITY) return 0;
  let shared = 0;
  for (let [i, j] = [0, 0]; i < a.pieces.length && j < b.pieces.length;) {
    const x = a.pieces[i] ?? 0;
    const y = b.pieces[j] ?? 0;
    if (x === y) shared += x & 127;
    if (x <= y) i++;
    if (x >= y) j++;
  }
  return shared / larger;
}

const getName = ({ path }: NamedBlob): string => path.slice(path.lastIndexOf('/') + 1);

interface Match {
  readonly source: NamedBlob;
  readonly target: NamedBlob;
  readonly similarity: number;
}

const hasSameName = ({ source, target }: Match): boolean => getName(source) === getName(target);

function sortBestFirst(matches: readonly Match[]): Match[] {
  return sortedBy(
    matches,
    ({ similarity }) => -similarity,
    (match) => (hasSameName(match) ? 0 : 1),
  );
}

/**
 * Returns the renames by new path. Give both lists in path order. `readFingerprints` returns fingerprints by blob id,
 * and leaves out the files that it cannot compare.
 */
export async function findRenames<File extends NamedBlob>(
  deleted: readonly File[],
  added: readonly File[],
  readFingerprints: (files: readonly File[]) => Promise<ReadonlyMap<string, Fingerprint>>,
): Promise<Map<string, Rename>> {
  const renames = new Map<string, Rename>();
  const [sources, targets] = [new Set<NamedBlob>(deleted), new Set<NamedBlob>(added)];
  function note(target: NamedBlob, found: Rename): void {
    renames.set(target.path, { ...renames.get(target.path), ...found });
  }
  function pair(source: NamedBlob, target: NamedBlob): void {
    if (targets.has(target) && sources.delete(source) && targets.delete(target))
      note(target, { from: source.path });
  }

  const byContent = group(deleted, ({ id }) => id);
  for (const target of added) {
    const same = byContent.get(target.id)?.slice(0, MAX_IDENTICAL_SOURCES) ?? [];
    const matches = sortBestFirst(same.map((source) => ({ source, target, similarity: 1 })));
    if (matches[0]) note(target, { closest: matches[0].source.path });
    for (const { source } of matches) pair(source, target);
    // Among very many identical files, git looks only at the first that are still free.
    if (same.length === MAX_IDENTICAL_SOURCES)
      byContent.set(target.id, byContent.get(target.id)?.filter((file) => sources.has(file)) ?? []);
  }
  if (targets.size === 0) return renames;

  const prints = await readFingerprints([...deleted, ...added.filter((file) => targets.has(file))]);
  const compare = (source: NamedBlob, target: NamedBlob): Match => ({
    source,
    target,
    similarity: measureSimilarity(prints.get(source.id), prints.get(target.id)),
  });
  function findNamesake(target: NamedBlob, byName: ReadonlyMap<string, NamedBlob[]>): NamedBlob | undefined {
    const [source, other] = byName.get(getName(target)) ?? [];
    return source && !other && compare(source, target).similarity >= MIN_SIMILARITY_BY_NAME
      ? source
      : undefined;
  }
  function listMatches(target: NamedBlob, among: readonly NamedBlob[]): Match[] {
    const matches = among.map((source) => compare(source, target));
    return sortBestFirst(matches.filter(({ similarity }) => similarity >= MIN_SIMILARITY));
  }

  const deletedByName = group(deleted, getName);
  const changed = added.filter(({ path }) => !renames.has(path));
  for (const target of deleted.length * changed.length > MAX_PAIRS ? [] : changed) {
    const closest = findNamesake(target, deletedByName) ?? listMatches(target, deleted)[0]?.source;
    if (closest) note(target, { closest: closest.path });
  }

  const sourcesByName = group(sources, getName);
  for (const [target, other] of group(targets, getName).values()) {
    const source = target && !other && findNamesake(target, sourcesByName);
    if (source) pair(source, target);
  }
  if (sources.size * targets.size > MAX_PAIRS) return renames;
  const free = [...sources];
  const matches = [...targets].flatMap((target) => listMatches(target, free).slice(0, SOURCES_PER_FILE));
  for (const { source, target } of sortBestFirst(matches)) pair(source, target);
  return renames;
}
