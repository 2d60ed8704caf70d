/** Asks two things of the code that a check leads to: whether a rewrite still runs it, and which packages it uses. */
import { collectNames, isSubset } from '../syntax/contents.js';
import type { Check } from '../trace/trace.js';
import { simplifyName } from '../compare/renames.js';
import type { Definition } from './code/definitions.js';
import { listUsedNames } from './uses.js';
import { listImportedNames, type Upgrade } from './dependencies.js';
import type { PathKinds } from './path-kinds.js';
import type { Project } from './project.js';
import type { FollowCode, Trail } from './reach.js';
import type { Rewrite } from './rewrites.js';

/**
 * Whether the new check leads to each definition of the code under test that the old one named. Where the search cannot
 * finish, it is taken to.
 */
export async function keepsSubjects(
  { old, check, test, keepsValue }: Rewrite,
  follow: FollowCode,
  { isSource }: PathKinds,
): Promise<boolean> {
  const followCheck = (path: string, { subject }: Check): ReturnType<FollowCode> =>
    follow(
      path,
      Array.from(collectNames(subject.full), (text) => ({ kind: 'name', text })),
    );
  const [oldNames, newNames] = [collectNames(old.subject.full), collectNames(check.subject.full)];
  const [first = []] = (await followCheck(old.file.path, old)).levels;
  const named = first.filter(({ path, name }) => isSource(path) && oldNames.has(name));
  const missing = named.filter(({ name }) => !newNames.has(name));
  if (missing.length === 0 && keepsValue) return true;
  const { levels, isComplete } = await followCheck(test.scope.file.path, check);
  // Without a value in common, the old check's own subject must have been given up for one that runs it.
  if (!keepsValue && missing.length === 0) return false;
  return !isComplete || isSubset(missing, new Set(levels.flat()));
}

/**
 * Where the names could not be followed to their end, any source file in sight may be the user. A package that only the
 * test uses does not count. Otherwise a new version of the runner would excuse every test.
 */
export async function findUsedUpgrade(
  upgrades: readonly Upgrade[],
  { levels, isComplete, paths }: Trail,
  project: Project,
  { isSource }: PathKinds,
): Promise<Upgrade | undefined> {
  const definitions = levels.flat().filter(({ path }) => isSource(path));
  const files = await project.read([...paths].filter(isSource));
  return upgrades.find((upgrade) =>
    files.some((file) => {
      const imported = listImportedNames(file, upgrade);
      const isUser = (definition: Definition): boolean =>
        definition.path === file.path &&
        listUsedNames(definition).some((name) => imported.has(simplifyName(name)));
      return imported.size > 0 && (!isComplete || definitions.some(isUser));
    }),
  );
}
