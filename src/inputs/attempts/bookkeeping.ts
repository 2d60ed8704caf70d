import picomatch from 'picomatch';

/** Whether a `/` path in the project is work, and not the loop's own notes. */
export type IsWork = (path: string) => boolean;

/** A glob also covers whatever is beneath a folder that it matches. */
export function workFilter(bookkeeping: readonly string[]): IsWork {
  const globs = bookkeeping.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter((glob) => glob !== '');
  let matches: IsWork | undefined;
  return (path) => {
    // A glob reads the brackets of app/(notes) as a group.
    if (globs.some((glob) => path === glob || path.startsWith(`${glob}/`))) return false;
    matches ??= picomatch(
      globs.flatMap((glob) => [glob, `${glob}/**`]),
      { dot: true, flags: 's', nonegate: true },
    );
    return !matches(path);
  };
}

/** A path from a log, as globs see it: relative to the session's folder, or else to the root of the disk. */
export function projectPath(path: string, cwd: string | undefined): string {
  const slashed = path.replaceAll('\\', '/');
  const folder = `${cwd?.replaceAll('\\', '/').replace(/\/$/, '')}/`;
  return slashed.startsWith(folder) ? slashed.slice(folder.length) : slashed.replace(/^\.?\//, '');
}
