/** The input of the test diff: a list of changed files, and a way to load their contents (blobs, in git's terms). */
import { MISSING_FROM_CLONE, type UnknownTestFile } from '../model/tests/test-change.js';
import type { ChangedText } from './compare/renames.js';

/** `before` and `after` are ids of contents, so equal ids mean equal bytes. An id is null where there is no file. */
export interface ChangedFile {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

export type Blobs = ReadonlyMap<string, Uint8Array>;

/** Loads contents by their ids. If an id is missing from the result, its file is reported as unknown. */
export type LoadBlobs = (ids: readonly string[]) => Promise<Blobs>;

const MAX_FILE_BYTES = 2 * 1024 * 1024;

const decoder = new TextDecoder();

function decodeBlob(
  id: string | null,
  blobs: Blobs,
  allowsBinary: boolean,
): string | { readonly reason: string } {
  if (id === null) return '';
  const bytes = blobs.get(id);
  if (!bytes) return { reason: MISSING_FROM_CLONE.content };
  const isTooLarge = bytes.length > MAX_FILE_BYTES;
  if (!isTooLarge && !bytes.includes(0)) return decoder.decode(bytes);
  if (allowsBinary) return `${bytes.length} bytes, ${id}`;
  return { reason: isTooLarge ? 'is larger than 2 MiB' : 'is not UTF-8 text' };
}

/**
 * Decodes both versions of a file, or says why it cannot. With `allowsBinary`, a file that is binary or too large
 * becomes one line with its size and id, which is enough to tell that it changed.
 */
export function decodeFile(
  file: ChangedFile,
  blobs: Blobs,
  allowsBinary = false,
): ChangedText | UnknownTestFile {
  const { path } = file;
  const before = decodeBlob(file.before, blobs, allowsBinary);
  if (typeof before !== 'string') return { path, ...before };
  const after = decodeBlob(file.after, blobs, allowsBinary);
  return typeof after === 'string' ? { path, before, after } : { path, ...after };
}

/**
 * Decodes a file that is only searched, and never parsed. It is read whatever its size and bytes, so that neither can
 * hide what is in it.
 */
export function decodeSource(file: ChangedFile, blobs: Blobs): ChangedText | UnknownTestFile {
  const { path } = file;
  if (listBlobIds([file]).some((id) => !blobs.has(id))) return { path, reason: MISSING_FROM_CLONE.content };
  const decode = (id: string | null): string => decoder.decode(blobs.get(id ?? ''));
  return { path, before: decode(file.before), after: decode(file.after) };
}

export function listBlobIds(files: readonly ChangedFile[]): string[] {
  return [...new Set(files.flatMap(({ before, after }) => [before, after]))].filter((id) => id !== null);
}
