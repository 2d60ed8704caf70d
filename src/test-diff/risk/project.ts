/** Reads the project around a change: which files it has, what they define, and which of them can use each other. */
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { memoize } from '../../base/memoize.js';
import { appendTo, groupedBy, sortedBy } from '../../base/order.js';
import type { CommitTree } from '../../git/change.js';
import { missingObjectError } from '../../git/core/errors.js';
import { EXECUTABLE, FILE } from '../../git/core/parse-tree.js';
import type { Repository } from '../../git/repository.js';
import { diffTrees } from '../../git/tree-diff.js';
import type { ChangedFile, LoadBlobs } from '../blobs.js';
import { simplifyName } from '../compare/renames.js';
import { getModuleName, isIndexFile, parseCodeFile, type CodeFile } from './code/definitions.js';
import { listMentions } from './uses.js';

/** Files of one family can use each other. */
const FAMILIES = [
  /\.([cm]?[jt]sx?|vue|svelte)$/,
  /\.py$/,
  /\.go$/,
  /\.rs$/,
  /\.rb$/,
  /\.(java|kts?|scala|groovy)$/,
  /\.(cs|fs|vb)$/,
  /\.php$/,
  /\.(c|cc|cpp|cxx|h|hh|hpp|mm?|swift)$/,
  /\.(sh|bash|bats)$|(^|\/)(bin|libexec)\/[^./]+$/,
  /\.(exs?|erl)$/,
  /\.dart$/,
];
const SHARES_NAMES_IN_FOLDER = /\.(go|kts?|swift|scala)$/;
const LAYOUT_FOLDER = /^(src|lib|main|java|kotlin|source|sources|app|pkg|include|packages|)$/;
const TEST_HELPERS = /(help|util|common|support|shared|setup|fixture|base|conftest)[^/]*$/i;
const MAX_FILE_BYTES = 1024 * 1024;
/** Files are cached for up to this many bytes of source. */
const CACHED_BYTES = 10_000_000;

export const getFamily = (path: string): number => FAMILIES.findIndex((paths) => paths.test(path));
export const isCode = (path: string): boolean => getFamily(path) >= 0;

/** Returns the name of the module that a test file is named after, such as `cart` for `CartTest.java`. */
export const getTestedName = (path: string): string =>
  simplifyName(getModuleName(path).replace(/^test_?|[_-]?(tests?|spec|unittest)$|IT$/i, ''));

/** Reads versions of files. A null id gives an empty file, and one that is binary or too large gives undefined. */
export type ReadCode = (
  files: readonly (readonly [path: string, id: string | null])[],
) => Promise<(CodeFile | undefined)[]>;

/** The version of each file that was last read is kept from one change to the next. */
export function createCodeReader(): (load: LoadBlobs) => ReadCode {
  const latest = new LRUCache<string, { id: string; file: CodeFile }>({ maxSize: CACHED_BYTES });
  const decoder = new TextDecoder();

  return (load) => {
    const known = new Map<string, CodeFile | undefined>();
    return async (files) => {
      const unread: (readonly [string, string])[] = [];
      for (const [path, id] of files) {
        if (known.has(`${id} ${path}`)) continue;
        const cached = latest.get(path);
        if (id === null) known.set(`${id} ${path}`, parseCodeFile(path, ''));
        else if (cached?.id === id) known.set(`${id} ${path}`, cached.file);
        else unread.push([path, id]);
      }
      const blobs = unread.length > 0 ? await load(unread.map(([, id]) => id)) : undefined;
      for (const [path, id] of unread) {
        const bytes = blobs?.get(id);
        if (!bytes) throw missingObjectError(id, 'the content of a file');
        const isReadable = bytes.length <= MAX_FILE_BYTES && !bytes.includes(0);
        const file = isReadable ? parseCodeFile(path, decoder.decode(bytes)) : undefined;
        known.set(`${id} ${path}`, file);
        if (file) latest.set(path, { id, file }, { size: bytes.length + 1 });
      }
      return files.map(([path, id]) => known.get(`${id} ${path}`));
    };
  };
}

/** Returns a function that gives the blob id of each code file of a commit. It reads only what differs from the last. */
export function createLister(
  repository: Repository,
): (commit: CommitTree | null) => Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  let listed: CommitTree | null = null;
  const filter = {
    file: isCode,
    folder: (path: string) => !/(^|\/)(node_modules|vendor|third_party)$/.test(path),
  };
  return async (commit) => {
    for (const { path, after } of await diffTrees(repository, listed, commit, filter)) {
      if (after?.mode === FILE || after?.mode === EXECUTABLE) ids.set(path, after.id);
      else ids.delete(path);
    }
    listed = commit;
    return new Map(ids);
  };
}

export interface Project {
  /** Lists the code files that are directly in a folder, before the change or after it. */
  listFolder(folder: string): readonly string[];
  /** Lists the files that the words of a command line start, such as `src/cli.js`, or `shop` in `python -m shop`. */
  listPrograms(words: readonly string[]): readonly string[];
  /** Reads each file as it was before the change and as it is after. A file that did not change is read once. */
  read(paths: readonly string[]): Promise<CodeFile[]>;
  /** Lists the paths of the other files that a file imports, names, or shares a package with. */
  listVisible(this: void, file: CodeFile): readonly string[];
}

/** Lists the folders that a file imports as a whole, as with `require('..')`. */
function listImportedFolders({ path, imports }: CodeFile): string[] {
  const sources = imports.flat().filter(({ kind, text }) => kind === 'string' && /^[./]*\.\/?$/.test(text));
  return sources.map(({ text }) => posix.join(posix.dirname(path), text, '.').replace(/\/$/, ''));
}

/** What is worked out once from each path. */
interface PathFacts {
  readonly path: string;
  readonly folder: string;
  readonly folderNames: readonly string[];
  readonly family: number;
  readonly importNames: readonly string[];
}

function describePath(path: string): PathFacts {
  const folder = posix.dirname(path);
  // Go imports a whole folder by its name.
  const name = path.endsWith('.go') ? posix.basename(folder) : getModuleName(path);
  // A package of a workspace is imported by the name of the folder above its `src/index.ts`.
  const packageName =
    isIndexFile(path) && LAYOUT_FOLDER.test(name) ? [posix.basename(posix.dirname(folder))] : [];
  return {
    path,
    folder,
    folderNames: folder.split('/').map(simplifyName),
    family: getFamily(path),
    importNames: [name, ...packageName].map(simplifyName),
  };
}

/** Of several files of one name, keeps those whose folders the importing file mentions or is in itself. */
function chooseClosest(known: (name: string) => boolean, candidates: readonly PathFacts[]): PathFacts[] {
  if (candidates.length < 2) return [...candidates];
  const countUnexplained = ({ folderNames }: PathFacts): number =>
    folderNames.filter((name) => !known(name) && !LAYOUT_FOLDER.test(name)).length;
  return groupedBy(candidates, countUnexplained)[0]?.[1] ?? [];
}

/** Matches a file that the tests in a folder use without naming it: a `conftest.py`, or the root of a crate. */
const LOADED_FOR_FOLDER = /^(|.*\/)(conftest\.py|src\/lib\.rs)$/;

export type OpenProject = (
  baseIds: ReadonlyMap<string, string>,
  changed: readonly ChangedFile[],
  readCode: ReadCode,
) => Project;

export function createProjectOpener(isTestFile: (path: string) => boolean): OpenProject {
  // These hold every path that any change has seen, because few paths come or go from one change to the next.
  const [byName, byFolder] = [new Map<string, PathFacts[]>(), new Map<string, PathFacts[]>()];
  const loadedFiles: { readonly root: string; readonly facts: PathFacts }[] = [];
  const getFacts = memoize((path: string) => {
    const [facts, root] = [describePath(path), LOADED_FOR_FOLDER.exec(path)?.[1]];
    for (const name of facts.importNames) appendTo(byName, name, facts);
    appendTo(byFolder, facts.folder, facts);
    if (root !== undefined) loadedFiles.push({ root, facts });
    return facts;
  });

  return (baseIds, changed, readCode) => {
    const changes = new Map(changed.filter(({ path }) => isCode(path)).map((file) => [file.path, file]));
    for (const path of [...baseIds.keys(), ...changes.keys()]) getFacts(path);
    const keepExisting = (files: readonly PathFacts[] = []): PathFacts[] =>
      sortedBy(
        files.filter(({ path }) => baseIds.has(path) || changes.has(path)),
        ({ path }) => path,
      );
    const listNamed = memoize((name: string) => keepExisting(byName.get(name)));
    const listInFolder = memoize((folder: string) => keepExisting(byFolder.get(folder)));

    const listVisible = memoize((file: CodeFile): string[] => {
      const [from, mentions, isTest] = [getFacts(file.path), listMentions(file), isTestFile(file.path)];
      const isUsable = ({ path, family }: PathFacts): boolean =>
        path !== from.path &&
        family === from.family &&
        (!isTestFile(path) || (isTest && (TEST_HELPERS.test(path) || SHARES_NAMES_IN_FOLDER.test(path))));
      const isKnown = (name: string): boolean => mentions.has(name) || from.folderNames.includes(name);
      const named = [...mentions, ...(isTest ? [getTestedName(from.path)] : [])]
        .filter((name) => byName.has(name))
        .flatMap((name) => chooseClosest(isKnown, listNamed(name).filter(isUsable)));
      const folders = [
        ...listImportedFolders(file),
        ...(SHARES_NAMES_IN_FOLDER.test(from.path) ? [from.folder] : []),
      ];
      const neighbours = folders.flatMap(listInFolder);
      const loaded = keepExisting(
        loadedFiles.filter(({ root }) => isTest && from.path.startsWith(root)).map(({ facts }) => facts),
      );
      return [...new Set([...named, ...neighbours, ...loaded])].filter(isUsable).map(({ path }) => path);
    });

    const listVersions = (path: string): (readonly [string, string | null])[] => {
      const change = changes.get(path);
      const ids = change ? [change.before, change.after] : [baseIds.get(path) ?? null];
      return ids.filter((id) => id !== null).map((id) => [path, id]);
    };
    return {
      listVisible,
      listPrograms: (words) =>
        [...new Set(words)].flatMap((word) => {
          const ending = /\w[./]\w/.test(word) ? `/${word}` : `/${word}/__main__.py`;
          const namesakes = listNamed(simplifyName(getModuleName(ending)));
          return namesakes.map(({ path }) => path).filter((path) => `/${path}`.endsWith(ending));
        }),
      listFolder: (folder) => listInFolder(folder).map(({ path }) => path),
      read: async (wanted) =>
        (await readCode(wanted.flatMap(listVersions))).filter((file) => file !== undefined),
    };
  };
}
