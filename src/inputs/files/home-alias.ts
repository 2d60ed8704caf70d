/** Agents keep their logs under a home folder, whose name is a person's. A report lists an alias in its place. */
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';

/** The folder after `../home`, or a whole home path as Claude Code spells one in the name of a folder. */
const HOME_FOLDER =
  /(?<=(?:^|\/)\.\.\/(?:home|Users)\/)[^/]+|(?<=^|\/)(?:[A-Za-z]-|-mnt-[a-z]|-var)?-(?:home|Users|root)(?:-[^/]*)?(?=\/|$)/g;
const ALIAS = /^~[0-9a-f]{12}$/;

function aliasOf(folder: string): string {
  return `~${createHash('sha256').update(folder).digest('hex').slice(0, 12)}`;
}

export function withHomeAliased(path: string): string {
  return path.replace(HOME_FOLDER, (folder) => (ALIAS.test(folder) ? folder : aliasOf(folder)));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Where a report's path is under `root`. An alias stands for the folder that it was made from, if that is there. */
export function locate(root: string, path: string): string {
  if (!path.includes('~')) return resolve(root, path);
  return path.split('/').reduce((folder, name) => {
    const real = ALIAS.test(name) ? namesIn(folder).find((known) => aliasOf(known) === name) : undefined;
    return resolve(folder, real ?? name);
  }, resolve(root));
}
