/** Whether a contract lets a run change a path. Paths and globs are from the root of the repository. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Scopes } from './contract.js';

/** Without `dot` and the `s` flag, a glob misses dotfiles and names with a line break. */
const GLOB_OPTIONS = { dot: true, flags: 's', nonegate: true, noextglob: true, windows: false };

/** `./src/` and `/src` are both `src`. Accents are composed, since macOS may store them either way. */
const plain = (text: string): string =>
  posix
    .normalize(text.normalize('NFC'))
    .replace(/^\/+|\/+$/g, '')
    .replace(/^\.?$/, '**');

/** A glob whose last part has no wildcard may name a folder, and then covers all that is in it. */
function matcherOf(written: string): (path: string) => boolean {
  const glob = plain(written);
  // Folders such as app/(shop) are common, and picomatch would read these characters as a regular expression's.
  const escaped = glob
    .replaceAll('[!', '[^')
    .replace(/\\.|\[\^|[()|+^$"]/g, (found) => (found.length > 1 ? found : `[\\${found}]`));
  const isFolder = written.endsWith('/') || !/[*?][^/]*$/.test(glob);
  const matches = picomatch(isFolder ? [escaped, `${escaped}/**`] : escaped, GLOB_OPTIONS);
  return (path) => path === glob || path.startsWith(`${glob}/`) || matches(path);
}

export interface Scope {
  readonly allows: (path: string) => boolean;
  /**
   * The deny glob that a path falls under. A symbolic link or a submodule also falls under a glob that starts
   * beneath it, since changing it changes what is found there.
   */
  readonly deniedBy: (path: string, isLink?: boolean) => string | undefined;
}

export function scopeOf({ writeScope, denyScope }: Scopes): Scope {
  const allowed = writeScope.map(matcherOf);
  const denied = denyScope.map((glob) => ({ glob, matches: matcherOf(glob) }));
  const inRoot = (path: string): string => posix.normalize(path.normalize('NFC'));
  return {
    allows: (path) =>
      !/^(?:\/|\.\.(?:\/|$))/.test(inRoot(path)) && allowed.some((matches) => matches(inRoot(path))),
    deniedBy: (path, isLink = false) =>
      denied.find(
        ({ glob, matches }) =>
          matches(inRoot(path)) || (isLink && plain(glob).startsWith(`${inRoot(path)}/`)),
      )?.glob,
  };
}
