/** Tells the files that someone wrote from those that a tool made, that were copied in, or that are marked as binary. */
import { memoize } from '../../base/memoize.js';
import { createAttributeFinder, type AttributeFiles } from './attributes.js';

/** A file is of the first kind that applies, after `authored`, which is every other file. */
export const FILE_KINDS = ['authored', 'lock', 'generated', 'vendored'] as const;

export type FileKind = (typeof FILE_KINDS)[number];

/** The lock files of package managers: any name like `yarn.lock` or `pnpm-lock.yaml`, and these others. */
const LOCK_SUFFIX = /\.(lock|lockb|lockfile)$|[.-]lock\.(json|ya?ml|hcl|toml)$/;
const LOCK_NAME =
  /^(go\.sum|go\.work\.sum|npm-shrinkwrap\.json|shrinkwrap\.yaml|(Package|Cartfile)\.resolved|cabal\.project\.freeze|pylock(\.[^.]+)?\.toml)$/;

/** The attributes by which GitHub and GitLab know such files. */
const ATTRIBUTES = [
  ['linguist-generated', 'generated'],
  ['gitlab-generated', 'generated'],
  ['linguist-vendored', 'vendored'],
] as const;

/** The function returns null for a file whose kind depends on a `.gitattributes` file that cannot be read. */
export function createKindFinder(files: AttributeFiles): (path: string) => FileKind | null {
  const findStates = createAttributeFinder(
    files,
    ATTRIBUTES.map(([name]) => name),
  );
  return memoize((path: string): FileKind | null => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (LOCK_SUFFIX.test(name) || LOCK_NAME.test(name)) return 'lock';
    const states = findStates(path);
    return states && (ATTRIBUTES.find(([attribute]) => states.get(attribute))?.[1] ?? 'authored');
  });
}

/** Returns the test of whether `binary` or `-diff` tells git to count no lines in a file, whatever its content. */
export function createBinaryTest(files: AttributeFiles): (path: string) => boolean {
  const findStates = createAttributeFinder(files, ['diff']);
  return memoize((path: string) => findStates(path)?.get('diff') === false);
}
