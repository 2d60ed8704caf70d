import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Writes a draft beside `path`, and moves it into place only once `accept` has read it and not thrown. */
export async function writeAside<T>(
  path: string,
  text: string | Iterable<string>,
  accept: (draft: string) => Promise<T>,
): Promise<T> {
  await mkdir(dirname(path), { recursive: true });
  const staging = await mkdtemp(join(dirname(path), '.recount-'));
  try {
    const draft = join(staging, basename(path));
    await writeFile(draft, text, { flush: true });
    const result = await accept(draft);
    await rename(draft, path);
    return result;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
