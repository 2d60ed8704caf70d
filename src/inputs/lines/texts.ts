/**
 * Reads the versions of files for the replay. It asks for the next ones early, so that git unpacks them while the
 * replay compares others, and it keeps the latest, since one change's new version is the next one's old version.
 */
import { LRUCache } from 'lru-cache';
import type { FileVersion } from '../../git/change.js';
import { missingObjectError } from '../../git/core/errors.js';
import { streamBlobs } from '../../git/files.js';
import { isBinary, splitLines, type Lines } from '../../git/lines/split-lines.js';
import type { Repository } from '../../git/repository.js';
import { MAX_TEXT_BYTES, type Gap } from '../../model/lines/line-history.js';

const CACHE_BYTES = 48 * 2 ** 20;
const READ_AHEAD = 48;
/** A replaced version of this size leaves the cache at once. A smaller one stays, since another branch may need it. */
const LARGE_BYTES = 2 ** 18;

/** A file's lines, or the reason why there are none. */
export type Text = Lines | 'binary' | Gap;

export const hasLines = (text: Text): text is Lines => typeof text !== 'string';

export const getGap = (text: Text): Gap | undefined =>
  hasLines(text) || text === 'binary' ? undefined : text;

export const NO_LINES = splitLines(Buffer.alloc(0));

export interface TextReader {
  /** Announces the files that will be read next, in order. It only saves time. */
  readonly expect: (files: readonly FileVersion[]) => void;
  /** An absent file reads as an empty one. */
  readonly read: (file: FileVersion | undefined) => Text | Promise<Text>;
  /** Reads files that were not announced, or not in this order. It asks git for several at once. */
  readonly readEach: <File extends FileVersion>(
    files: readonly File[],
    receive: (file: File, text: Text) => void,
  ) => Promise<void>;
  /** Says that a version was replaced, and so is unlikely to be read again. */
  readonly forget: (file: FileVersion | undefined) => void;
}

function toText(bytes: Buffer | Gap): Text {
  if (typeof bytes === 'string') return bytes;
  if (isBinary(bytes)) return 'binary';
  if (bytes.length > MAX_TEXT_BYTES) return 'too-large';
  // A small file arrives as part of a larger buffer, which it would keep in memory.
  return splitLines(bytes.buffer.byteLength > 2 * bytes.length ? Buffer.from(bytes) : bytes);
}

export function createTextReader(repository: Repository, skipMissing: boolean): TextReader {
  const cache = new LRUCache<string, Text>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (text) => 500 + (hasLines(text) ? text.bytes.length + text.starts.buffer.byteLength : 0),
  });
  // A file stays here until it is read, so that others cannot push it out of the cache before then.
  const requested = new Map<string, Promise<Text>>();
  let expected: readonly FileVersion[] = [];
  let nextExpected = 0;

  const isAtHand = (id: string): boolean => requested.has(id) || cache.get(id) !== undefined;

  function request(ids: readonly string[]): void {
    const resolvers = new Map<string, (text: Text | Promise<never>) => void>();
    for (const id of ids) {
      const text = new Promise<Text>((resolve) => resolvers.set(id, resolve));
      // Avoid an unhandled rejection. The error is thrown when the file is read.
      text.catch(() => {});
      requested.set(id, text);
    }
    streamBlobs(repository, ids, (id, content) => {
      resolvers.get(id)?.(toText(content));
      resolvers.delete(id);
    }).catch((error: unknown) => resolvers.forEach((resolve) => resolve(Promise.reject(error))));
  }

  function readAhead(): void {
    const ids = new Set<string>();
    while (nextExpected < expected.length && requested.size + ids.size < READ_AHEAD) {
      const id = expected[nextExpected++]?.id;
      if (id && !isAtHand(id)) ids.add(id);
    }
    if (ids.size > 0) request([...ids]);
  }

  async function fetchText(id: string): Promise<Text> {
    if (!requested.has(id)) request([id]);
    const text = (await requested.get(id)) ?? 'missing';
    if (text === 'missing' && !skipMissing) throw missingObjectError(id, 'the content of a file');
    requested.delete(id);
    cache.set(id, text);
    return text;
  }

  return {
    expect(files) {
      requested.clear();
      [expected, nextExpected] = [files, 0];
    },
    read(file) {
      if (!file) return NO_LINES;
      if (requested.size <= READ_AHEAD / 2 && nextExpected < expected.length) readAhead();
      return cache.get(file.id) ?? fetchText(file.id);
    },
    async readEach(files, receive) {
      for (const [index, file] of files.entries()) {
        if (!isAtHand(file.id)) {
          const ids = files.slice(index, index + READ_AHEAD).map(({ id }) => id);
          request([...new Set(ids)].filter((id) => !isAtHand(id)));
        }
        receive(file, cache.get(file.id) ?? (await fetchText(file.id)));
      }
    },
    forget(file) {
      const text = file && cache.peek(file.id);
      if (text && hasLines(text) && text.bytes.length >= LARGE_BYTES) cache.delete(file.id);
    },
  };
}
