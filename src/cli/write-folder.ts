import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Writes every file aside first, and then moves each into place, so that a full disk leaves the earlier files
 * whole. Other files in the folder are left alone.
 */
export function writeFolder(dir: string, files: ReadonlyMap<string, string>): void {
  mkdirSync(dir, { recursive: true });
  // With a listener, a signal waits for this synchronous work, and so cannot leave half of it behind.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.kill(process.pid, signal));
  const staging = mkdtempSync(join(dir, '.recount-'));
  try {
    for (const [name, text] of files) writeFileSync(join(staging, name), text, { flush: true });
    for (const name of files.keys()) renameSync(join(staging, name), join(dir, name));
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
