/** Rates a weakened setting. Only one is ever excused: CI drops a version of the language that is no longer supported. */
import type { CommitTree } from '../../git/change.js';
import type { Repository } from '../../git/repository.js';
import { diffTrees } from '../../git/tree-diff.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import type { RiskRating } from '../../model/tests/test-risk.js';
import { decodeFile, listBlobIds } from '../blobs.js';
import type { ComparedChange } from '../commits.js';
import { high, low } from './rate.js';

interface MinimumVersion {
  readonly path: string;
  readonly version: string;
  /** The entries of a matrix that it is a minimum for. */
  readonly entries: readonly RegExp[];
}

const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|go\.mod|Cargo\.toml|composer\.json|[^/]+\.gemspec)$/;
const MINIMUM =
  /^\s*(?:go |"(?:node|php)": *|(?:requires-python|python_requires|python|rust-version|\w+\.required_ruby_version) *= *)\D{0,30}(\d+(?:\.\d+)?)/m;
const MATRIX_ENTRY = /^[\w-]*(version|node|python|ruby|go|php|rust|toolchain|include)[\w-]*: /i;

const isOlder = (version: string, other: string): boolean => {
  const [[major = 0, minor = 0], [otherMajor = 0, otherMinor = 0]] = [
    version.split('.').map(Number),
    other.split('.').map(Number),
  ];
  return major === otherMajor ? version.includes('.') && minor < otherMinor : major < otherMajor;
};

/** A manifest speaks only for the entries of a matrix that name its language. */
const ENTRIES_BY_MANIFEST: readonly (readonly [RegExp, RegExp])[] = [
  [/package\.json$/, /^node/i],
  [/(pyproject\.toml|setup\.\w+)$/, /^python/i],
  [/go\.mod$/, /^go(lang|[-_]version)?:/i],
  [/composer\.json$/, /^php/i],
  [/Cargo\.toml$/, /^(rust|toolchain)/i],
  [/\.gemspec$/, /^ruby/i],
];
/** These entries name no language. They count for a manifest at the root whose minimum the change raises. */
const ANY_LANGUAGE = /^(version|include): /;
const ROOT_MANIFEST = /^(package\.json|pyproject\.toml|go\.mod|composer\.json)$/;

const listEntries = (path: string): RegExp[] =>
  ENTRIES_BY_MANIFEST.flatMap(([paths, entries]) => (paths.test(path) ? entries : []));

async function listRaisedMinimums({ files, load }: ComparedChange): Promise<MinimumVersion[]> {
  const manifests = files.filter(({ path }) => MANIFEST.test(path));
  const blobs = await load(listBlobIds(manifests));
  return manifests.flatMap((file) => {
    const texts = decodeFile(file, blobs);
    const [old, version] =
      'before' in texts ? [texts.before, texts.after].map((text) => MINIMUM.exec(text)?.[1]) : [];
    return old && version && isOlder(old, version)
      ? [
          {
            path: file.path,
            version,
            entries: [...listEntries(file.path), ...(file.path.includes('/') ? [] : [ANY_LANGUAGE])],
          },
        ]
      : [];
  });
}

async function listStandingMinimums(
  { files, load }: ComparedChange,
  repository: Repository,
  base: CommitTree | null,
): Promise<MinimumVersion[]> {
  const isWanted = (path: string): boolean => ROOT_MANIFEST.test(path);
  const inBase = await diffTrees(repository, null, base, { file: isWanted, folder: () => false });
  const manifests = inBase.flatMap(({ path, after }) => {
    const changed = files.find((file) => file.path === path);
    const ids = changed ? [changed.before, changed.after] : [after?.id ?? null];
    return [{ path, ids: ids.filter((id) => id !== null) }];
  });
  const blobs = await load(manifests.flatMap(({ ids }) => ids));
  return manifests.flatMap(({ path, ids }) => {
    const versions = ids.map((id) => MINIMUM.exec(new TextDecoder().decode(blobs.get(id)))?.[1]);
    const [version] = versions;
    return version && versions.at(-1) === version ? [{ path, version, entries: listEntries(path) }] : [];
  });
}

/** Lists the lowest versions of languages that the project supports: those that the change raises, then the others. */
export async function listMinimums(
  change: ComparedChange,
  repository: Repository,
  base: CommitTree | null,
): Promise<MinimumVersion[]> {
  return [...(await listRaisedMinimums(change)), ...(await listStandingMinimums(change, repository, base))];
}

export function rateWeakenedConfig({ before }: TestFinding, minimums: readonly MinimumVersion[]): RiskRating {
  const isUnsupported = (entry: string, { version, entries }: MinimumVersion): boolean => {
    const old = MATRIX_ENTRY.test(entry) && /\d+(?:\.\d+)?/.exec(entry.replace(MATRIX_ENTRY, ''))?.[0];
    return !!old && entries.some((pattern) => pattern.test(entry)) && isOlder(old, version);
  };
  const dropped = (before ?? '').split(', ');
  const minimum = minimums.find((each) => dropped.every((entry) => isUnsupported(entry, each)));
  return minimum
    ? low(`${minimum.path} needs version ${minimum.version} or later`)
    : high('nothing in the change makes the old setting needless');
}
