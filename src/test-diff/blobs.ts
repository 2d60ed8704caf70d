/** One path of a change. An id names a content: equal ids mean equal bytes. It is null where there is no file. */
export interface ChangedFile {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

export type Blobs = ReadonlyMap<string, Uint8Array>;

/** Loads contents by id. An id that is left out of the answer makes its file unknown. */
export type LoadBlobs = (ids: readonly string[]) => Promise<Blobs>;

const LARGEST_FILE_BYTES = 2 * 1024 * 1024;

export type Text = { readonly text: string } | { readonly reason: string };

const decoder = new TextDecoder();

export function textOf(id: string | null, blobs: Blobs, takesAnyBytes = false): Text {
  if (id === null) return { text: '' };
  const bytes = blobs.get(id);
  if (!bytes) return { reason: 'its content is missing' };
  if (takesAnyBytes && (bytes.length > LARGEST_FILE_BYTES || bytes.includes(0)))
    return { text: `${bytes.length} bytes, ${id}` };
  if (bytes.length > LARGEST_FILE_BYTES) return { reason: 'is larger than 2 MiB' };
  return bytes.includes(0) ? { reason: 'is not UTF-8 text' } : { text: decoder.decode(bytes) };
}

export function idsOf(files: readonly ChangedFile[]): string[] {
  return [...new Set(files.flatMap(({ before, after }) => [before, after]))].filter((id) => id !== null);
}
