import { withRepository } from '../git/repository.js';
import { RecountError } from '../model/errors.js';
import type { AuditSettings } from '../options/audit.js';

/** The first of the folders that is in a repository which has the revision. Untrusted history is still refused. */
export async function cloneWith(
  revision: string,
  folders: readonly string[],
  engine: AuditSettings['engine'],
): Promise<string | undefined> {
  for (const folder of new Set(folders)) {
    try {
      await withRepository(folder, engine, (repository) => repository.resolve(revision));
      return folder;
    } catch (error) {
      if (!(error instanceof RecountError && ['not-a-repository', 'unknown-ref'].includes(error.code)))
        throw error;
    }
  }
  return undefined;
}
