/**
 * Finds the code that a test exercises. It starts from the names that the test uses, and follows each to its definitions
 * in the files in sight, and so on from there. Types are not known, so it can follow a name that only looks the same.
 */
import { group } from 'd3-array';
import { toLabel, type Definition } from './code/definitions.js';
import { listNames, type Token } from './code/tokens.js';
import { getFamily, type Project } from './project.js';
import { createIndex, type Index } from './sight.js';
import { isTest } from './slice.js';
import { listLiveNames, listUsedNames } from './uses.js';

/** A few steps from any test, its names lead to most of a project. So the search ends at this many definitions. */
const NEAREST_DEFINITIONS = 60;

const MAX_STEPS = 6;
/** A member that no file in sight defines is followed further off, if no more than this many files there define it. */
const MAX_DISTANT_FILES = 3;

/** What another process runs is not known for sure. */
const STARTS_PROCESS = /^(spawn(Sync)?|exec(a|File)?(Sync)?|subprocess|Popen|Open3|ProcessBuilder|\$)$/;

export interface Trail {
  /** The definitions that the code names, then those that they name, and so on. */
  readonly levels: readonly (readonly Definition[])[];
  /** Whether that is all that the code runs, as far as names show: no limit was met, and nothing had to be guessed. */
  readonly isComplete: boolean;
  /** The files that were in sight on the way. */
  readonly paths: ReadonlySet<string>;
}

export type FollowCode = (testPath: string, tokens: readonly Token[]) => Promise<Trail>;

/**
 * Finds what names stand for that no file in sight defines: members of objects that other code handed over, and changed
 * definitions that were loaded in a way that is not known here.
 */
function takeDistantDefinitions(
  { byName }: Index,
  names: Set<string>,
  isCandidate: (definition: Definition) => boolean,
): Definition[] {
  return [...names].flatMap((name) => {
    const candidates = byName.get(name)?.filter(isCandidate) ?? [];
    if (candidates.length === 0) return [];
    names.delete(name);
    return new Set(candidates.map(({ path }) => path)).size <= MAX_DISTANT_FILES ? candidates : [];
  });
}

/** Code that names definitions: the test itself, or a definition that was reached. */
interface User {
  readonly path: string;
  readonly names: readonly string[];
}

/** What one search has met so far. */
interface Search {
  readonly definitions: Set<Definition>;
  readonly paths: Set<string>;
  readonly names: Set<string>;
  /** The names for which no definition has been found. */
  readonly unresolved: Set<string>;
}

/** Finds the definitions that the names of some code stand for in the files that it can see. */
async function findNamed(index: Index, users: readonly User[], search: Search): Promise<Definition[]> {
  const found: Definition[] = [];
  for (const [path, inFile] of group(users, (user) => user.path)) {
    const sight = await index.getSight(path);
    for (const other of sight.paths) search.paths.add(other);
    for (const name of new Set(inFile.flatMap(({ names }) => names))) {
      const definitions = sight.findDefinitions(name);
      search.names.add(name);
      if (definitions.length === 0) search.unresolved.add(name);
      for (const definition of definitions) found.push(definition);
    }
  }
  // Code that is handed an object names only the member, and may see no more than its interface.
  const handedOver = [...search.names].flatMap(
    (name) => index.byName.get(name)?.filter(({ owner }) => owner && search.definitions.has(owner)) ?? [],
  );
  return [...found, ...handedOver];
}

/** Finds the definitions of the programs that a test starts. A command among them is found by its label instead. */
async function findStarted(project: Project, tokens: readonly Token[]): Promise<Definition[]> {
  if (!tokens.some(({ text }) => STARTS_PROCESS.test(text))) return [];
  const words = tokens.flatMap(({ kind, text }) =>
    kind === 'string' ? (text.match(/\w[\w./-]*/g) ?? []) : [],
  );
  const files = await project.read(project.listPrograms(words));
  return files.flatMap(({ definitions }) => definitions).filter(({ label }) => label === undefined);
}

export async function createCodeFollower(
  project: Project,
  changedSources: ReadonlySet<string>,
): Promise<FollowCode> {
  const index = await createIndex(project, changedSources);

  /** Dead code could be added to a changed file to make an edit look related, so it is not followed there. */
  const toUser = (definition: Definition): User => ({
    path: definition.path,
    names: changedSources.has(definition.path) ? listLiveNames(definition) : listUsedNames(definition),
  });
  const isOtherTest = ({ path, statement }: Definition): boolean =>
    !changedSources.has(path) && statement !== undefined && isTest(statement);

  return async (testPath, tokens) => {
    const search: Search = {
      definitions: new Set(),
      paths: new Set(),
      names: new Set(),
      unresolved: new Set(),
    };
    const { definitions: seen, paths, unresolved } = search;
    const levels: Definition[][] = [];
    const labels = new Set(
      tokens.flatMap(({ kind, text }) => (kind === 'string' ? (toLabel(text) ?? []) : [])),
    );
    const isDistantCandidate = ({ path, isMember }: Definition): boolean =>
      (isMember && paths.has(path)) ||
      (levels.length === 0 && changedSources.has(path) && getFamily(path) === getFamily(testPath));

    let users: User[] = [{ path: testPath, names: listNames(tokens) }];
    let [count, hasGuessed] = [0, false];
    while (users.length > 0) {
      const found = await findNamed(index, users, search);
      // A test calls a route or a command by its label, and may not import it at all.
      const labelled = [...labels]
        .flatMap((label) => index.byLabel.get(label) ?? [])
        .filter(({ path }) => paths.has(path) || changedSources.has(path));
      const distant = takeDistantDefinitions(index, unresolved, isDistantCandidate);
      hasGuessed ||= distant.some(({ path }) => !paths.has(path));
      const started = levels.length === 0 ? await findStarted(project, tokens) : [];
      const named = [...found, ...labelled, ...distant, ...started];
      const level = [
        ...new Set([...named, ...named.flatMap(({ implicitMembers }) => implicitMembers)]),
      ].filter((definition) => !seen.has(definition) && !isOtherTest(definition));
      for (const definition of level) seen.add(definition);
      count += level.filter(({ statement }) => statement).length;
      if (count <= NEAREST_DEFINITIONS || levels.length === 0) levels.push(level);
      if (count > NEAREST_DEFINITIONS || levels.length === MAX_STEPS)
        return { levels, isComplete: false, paths };
      users = level.map(toUser);
    }
    const leavesProcess = [...unresolved].some((name) => STARTS_PROCESS.test(name));
    return { levels, isComplete: !hasGuessed && !leavesProcess, paths };
  };
}
