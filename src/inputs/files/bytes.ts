/**
 * Streams the bytes of a file while hashing them, and refuses a file that changes while it is read. The hash
 * in a report is therefore the hash of exactly the bytes that its figures came from.
 */
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { invalid, getErrorMessage, refused, type RecountError } from '../../base/errors.js';
import { fileTooLargeError, LIMITS } from './limits.js';

const CHUNK_BYTES = 1024 * 1024;
const APPEND_RETRIES = 10;
const PAUSE_MILLISECONDS = 25;

export interface FileLocation {
  /** The path as it is shown in reports and messages. */
  readonly path: string;
  readonly absolutePath: string;
}

export type ByteStream = AsyncIterable<Uint8Array>;

/** Reads any part of a file, for a format that keeps its index at the end. */
export interface RandomAccess {
  readonly size: number;
  readonly read: (start: number, end: number) => Promise<ArrayBuffer>;
}

export interface ByteReadingOptions {
  /**
   * Whether another program may be appending to the file. If so, only the bytes present on opening are read.
   */
  readonly mayGrow: boolean;
}

export function unreadableFileError(path: string, error: unknown): RecountError {
  const code = error instanceof Error && 'code' in error ? String(error.code) : getErrorMessage(error);
  const isMissing = code === 'ENOENT' || code === 'ENOTDIR';
  return invalid({
    code: isMissing ? 'input-not-found' : 'input-unreadable',
    message: isMissing ? 'there is no such file or folder' : `it cannot be read (${code})`,
    remedy: isMissing
      ? 'Check the path. In a config, paths are relative to the config file.'
      : 'Check that it is an ordinary file and that you may read it.',
    place: { path },
  });
}

export function changedWhileReadError(path: string): RecountError {
  return refused({
    code: 'input-changed',
    message: 'the file changed while it was being read',
    remedy: 'Wait until whatever writes it has finished, or read a copy.',
    place: { path },
  });
}

/**
 * Passes a file's bytes to `consume`, and returns their SHA-256. If the file changed meanwhile, that error
 * replaces any that `consume` throws, since the change is the likely cause. `file` is undefined for a pipe.
 */
export async function readBytes(
  { path, absolutePath }: FileLocation,
  { mayGrow }: ByteReadingOptions,
  consume: (chunks: ByteStream, file: RandomAccess | undefined) => Promise<void>,
): Promise<string> {
  const fail = (error: unknown): never => {
    throw unreadableFileError(path, error);
  };
  const handle = await open(absolutePath, 'r').catch(fail);
  try {
    const before = await handle.stat().catch(fail);
    if (before.size > LIMITS.fileBytes) throw fileTooLargeError(path);
    const size = before.isFile() ? before.size : Infinity;
    const hash = createHash('sha256');

    // Each chunk is filled completely, even from a pipe, so that a format's signature is never split in two.
    async function readChunk(length: number): Promise<Uint8Array> {
      const chunk = Buffer.allocUnsafe(length);
      for (let filled = 0; filled < length;) {
        const { bytesRead } = await handle.read(chunk, filled, length - filled, null).catch(fail);
        if (bytesRead === 0 && before.isFile()) throw changedWhileReadError(path);
        if (bytesRead === 0) return chunk.subarray(0, filled);
        filled += bytesRead;
      }
      return chunk;
    }

    async function* readChunks(): AsyncGenerator<Uint8Array> {
      let next: Promise<Uint8Array> | undefined;
      for (let total = 0, isAtEnd = size === 0; !isAtEnd;) {
        const chunk = await (next ?? readChunk(Math.min(CHUNK_BYTES, size - total)));
        total += chunk.length;
        if (total > LIMITS.fileBytes) throw fileTooLargeError(path);
        isAtEnd = total === size || chunk.length < CHUNK_BYTES;
        // A file's next chunk is read while this one is parsed. A read from a pipe could keep an error waiting.
        next = before.isFile() ? readChunk(Math.min(CHUNK_BYTES, size - total)) : undefined;
        next?.catch(() => {});
        hash.update(chunk);
        yield chunk;
      }
    }

    const readPart: RandomAccess['read'] = async (start, end) => {
      const part = new Uint8Array(Math.max(Math.min(end, size) - start, 0));
      for (let filled = 0; filled < part.length;) {
        const { bytesRead } = await handle
          .read(part, filled, Math.min(part.length - filled, 2 ** 30), start + filled)
          .catch(fail);
        if (bytesRead === 0) throw changedWhileReadError(path);
        filled += bytesRead;
      }
      return part.buffer;
    };

    const checkUnchanged = async (retriesLeft = mayGrow ? APPEND_RETRIES : 0): Promise<void> => {
      const after = await handle.stat().catch(fail);
      const isSame = after.size === before.size && after.mtimeMs === before.mtimeMs;
      if (!before.isFile() || isSame || (mayGrow && after.size > before.size)) return;
      if (retriesLeft === 0) throw changedWhileReadError(path);
      // An append updates the file's time before its size, so one in progress looks like an edit. Wait and
      // look again.
      await sleep(PAUSE_MILLISECONDS);
      return checkUnchanged(retriesLeft - 1);
    };
    const iterator = readChunks();
    try {
      // Give the consumer an iterator that it cannot close, so that bytes it leaves unread are still hashed
      // below.
      await consume(
        { [Symbol.asyncIterator]: () => ({ next: () => iterator.next() }) },
        before.isFile() ? { size, read: readPart } : undefined,
      );
      while (!(await iterator.next()).done);
    } finally {
      await checkUnchanged();
    }
    return hash.digest('hex');
  } finally {
    await handle.close();
  }
}

export function hashFile(location: FileLocation): Promise<string> {
  return readBytes(location, { mayGrow: false }, async () => {});
}

/** Returns the first item of a stream, together with a stream of all the items, that one included. */
export async function peek<T>(items: AsyncIterable<T>): Promise<[T | undefined, AsyncIterable<T>]> {
  const iterator = items[Symbol.asyncIterator]();
  const first = await iterator.next();
  async function* all(): AsyncGenerator<T> {
    try {
      for (let next = first; !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return [first.done ? undefined : first.value, all()];
}
