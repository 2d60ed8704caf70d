/**
 * Finds the code that a test exercises. It starts from the names that the test uses, and follows each to its definitions
 * in the files in sight, and so on from there. Types are not known, so it can follow a name that only looks the same.
 */
import { memoize } from '../../base/memoize.js';
import { appendTo } from '../../base/order.js';
import {
  getModuleName,
  isIndexFile,
  toLabel,
  type Alias,
  type CodeFile,
  type Definition,
} from './code/definitions.js';
import { listNames, type Token } from './code/tokens.js';
import type { Project } from './project.js';
import { isTest } from './slice.js';
import { listLiveNames, listUsedNames } from './uses.js';

/**
 * A few steps from any test, its names lead to most of a project. So beyond this many definitions, an edit counts only
 * if it shares a word with the test.
 */
export const NEAREST_DEFINITIONS = 60;

const MAX_STEPS = 6;
/** Past either limit for one change, the search ends, and what it has not found lowers no risk. */
const MAX_FILES = 600;
const MAX_VISITS = 500_000;
/** A member that no file in sight defines is followed further off, if no more than this many files there define it. */
const MAX_DISTANT_FILES = 3;

/** The methods that a built-in function calls. */
const CALLED_BY = new Map(
  Object.entries({
    str: ['__str__', '__repr__'],
    repr: ['__repr__'],
    len: ['__len__'],
    hash: ['__hash__'],
    String: ['toString'],
    stringify: ['toJSON'],
    Sprint: ['String'],
    Sprintf: ['String'],
    format: ['fmt', '__str__'],
    to_string: ['fmt'],
  }),
);

/** Yields the definitions that some code of a test file names, then those that they name, and so on. */
export type FollowCode = (
  testPath: string,
  tokens: readonly Token[],
) => AsyncGenerator<readonly Definition[]>;

/** What one file can use. */
interface Sight {
  readonly paths: ReadonlySet<string>;
  /** It also follows a name that an import makes up. */
  readonly findDefinitions: (name: string) => readonly Definition[];
}

/** Reads files as they come into sight, and keeps their definitions by name and by label. */
interface Index {
  readonly byName: ReadonlyMap<string, readonly Definition[]>;
  readonly byLabel: ReadonlyMap<string, readonly Definition[]>;
  readonly getSight: (path: string) => Promise<Sight>;
}

async function createIndex(project: Project, changedSources: ReadonlySet<string>): Promise<Index> {
  const filesByPath = new Map<string, CodeFile[]>();
  const [byName, byLabel] = [new Map<string, Definition[]>(), new Map<string, Definition[]>()];

  async function read(paths: readonly string[]): Promise<CodeFile[]> {
    const unread = paths
      .filter((path) => !filesByPath.has(path))
      .slice(0, Math.max(0, MAX_FILES - filesByPath.size));
    for (const file of await project.read(unread)) {
      // Of a test file, only the old version counts. Otherwise a call that is added to it would make any edit related.
      if (filesByPath.has(file.path) && !changedSources.has(file.path)) continue;
      appendTo(filesByPath, file.path, file);
      for (const definition of file.definitions) {
        const { name, label } = definition;
        if (label !== undefined) appendTo(byLabel, label, definition);
        // A route is named for its application, but a test that uses the application does not call every route.
        if (label === undefined || !definition.text.startsWith(name)) appendTo(byName, name, definition);
      }
    }
    return paths.flatMap((path) => filesByPath.get(path) ?? []);
  }

  const getSight = memoize(async (from: string): Promise<Sight> => {
    const [importers, paths] = [await read([from]), new Set([from])];
    // An index file passes on what it imports.
    for (let level = [...importers]; level.length > 0; importers.push(...level)) {
      const unseen = [...new Set(level.flatMap(project.listVisible))].filter((path) => !paths.has(path));
      for (const path of unseen) paths.add(path);
      level = (await read(unseen)).filter(({ path }) => isIndexFile(path));
    }
    const findInSight = (name: string): Definition[] =>
      byName.get(name)?.filter(({ path }) => paths.has(path)) ?? [];
    const findAliased = ({ name, module }: Alias): Definition[] =>
      findInSight(name).filter(({ path }) => module === undefined || getModuleName(path) === module);
    const findDefinitions = memoize((name: string) => [
      ...[name, ...(CALLED_BY.get(name) ?? [])].flatMap(findInSight),
      ...importers.flatMap((file) => file.getAliases().get(name) ?? []).flatMap(findAliased),
    ]);
    return { paths, findDefinitions };
  });

  await read([...changedSources]);
  return { byName, byLabel, getSight };
}

/** Finds the members of objects that were handed over by code whose files the user of the name does not import. */
function takeDistantMembers(
  { byName }: Index,
  names: Set<string>,
  seenPaths: ReadonlySet<string>,
): Definition[] {
  return [...names].flatMap((name) => {
    const members = byName.get(name)?.filter(({ isMember, path }) => isMember && seenPaths.has(path)) ?? [];
    if (members.length === 0) return [];
    names.delete(name);
    return new Set(members.map(({ path }) => path)).size <= MAX_DISTANT_FILES ? members : [];
  });
}

export async function createCodeFollower(
  project: Project,
  changedSources: ReadonlySet<string>,
): Promise<FollowCode> {
  const index = await createIndex(project, changedSources);
  let visits = 0;

  /** Dead code could be added to a changed file to make an edit look related, so it is not followed there. */
  const listFollowedNames = (definition: Definition): readonly string[] =>
    changedSources.has(definition.path) ? listLiveNames(definition) : listUsedNames(definition);

  return async function* (testPath, tokens) {
    const [seen, seenPaths, unresolved] = [new Set<Definition>(), new Set<string>(), new Set<string>()];
    const sights = new Map<string, Sight>();
    const labels = [
      ...new Set(tokens.flatMap(({ kind, text }) => (kind === 'string' ? (toLabel(text) ?? []) : []))),
    ];
    let users: { path: string; names: readonly string[] }[] = [
      { path: testPath, names: [...new Set(listNames(tokens))] },
    ];
    for (let step = 0; step < MAX_STEPS && visits < MAX_VISITS; step++) {
      const found = new Set<Definition>();
      for (const { path, names } of users) {
        const sight = sights.get(path) ?? (await index.getSight(path));
        if (!sights.has(path)) for (const other of sight.paths) seenPaths.add(other);
        sights.set(path, sight);
        for (const name of names) {
          const definitions = sight.findDefinitions(name);
          if (definitions.length === 0) unresolved.add(name);
          for (const definition of definitions) found.add(definition);
        }
      }
      // A test calls a route or a command by its label, and may not import it at all.
      const labelled = labels
        .flatMap((label) => index.byLabel.get(label) ?? [])
        .filter(({ path }) => seenPaths.has(path) || changedSources.has(path));
      const named = [...found, ...labelled, ...takeDistantMembers(index, unresolved, seenPaths)];
      const level = [
        ...new Set([...named, ...named.flatMap(({ implicitMembers }) => implicitMembers)]),
      ].filter(
        (definition) =>
          !seen.has(definition) &&
          !(definition.path === testPath && definition.statement && isTest(definition.statement)),
      );
      for (const definition of level) seen.add(definition);
      visits += level.length;
      yield level;
      if (step + 1 < MAX_STEPS)
        users = level.map((definition) => ({ path: definition.path, names: listFollowedNames(definition) }));
    }
  };
}
