import { mkdtempSync, rmSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { onExit } from 'signal-exit';

/** Writes a draft beside `path`, and moves it into place only once `accept` has read it and not thrown. */
export async function writeAside<T>(
  path: string,
  text: string | Iterable<string>,
  accept: (draft: string) => Promise<T>,
): Promise<T> {
  await mkdir(dirname(path), { recursive: true });
  const staging = mkdtempSync(join(dirname(path), '.recount-'));
  const clear = (): void => rmSync(staging, { recursive: true, force: true });
  const forget = onExit(clear);
  try {
    const draft = join(staging, basename(path));
    await writeFile(draft, text, { flush: true });
    const result = await accept(draft);
    await rename(draft, path);
    return result;
  } finally {
    clear();
    forget();
  }
}
