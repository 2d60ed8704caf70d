/** Asks two things of the code that a check leads to: whether a rewrite still runs it, and which packages it uses. */
import { collectNames } from '../syntax/contents.js';
import type { Check } from '../trace/trace.js';
import type { Definition } from './code/definitions.js';
import { usesPackage, type Upgrade } from './dependencies.js';
import type { PathKinds } from './path-kinds.js';
import type { Project } from './project.js';
import { NEAREST_DEFINITIONS, type FollowCode } from './reach.js';
import type { Rewrite } from './rewrites.js';

/** Whether the new check leads to each definition of the code under test that the old one named. */
export async function keepsSubjects(
  { old, check, test }: Rewrite,
  follow: FollowCode,
  { isSource }: PathKinds,
): Promise<boolean> {
  const followCheck = (path: string, { subject }: Check): ReturnType<FollowCode> =>
    follow(
      path,
      Array.from(collectNames(subject.full), (text) => ({ kind: 'name', text })),
    );
  const [oldNames, newNames] = [collectNames(old.subject.full), collectNames(check.subject.full)];
  const missing = new Set<Definition>();
  for await (const level of followCheck(old.file.path, old)) {
    const named = level.filter(({ path, name }) => isSource(path) && oldNames.has(name));
    // If it is not known what the old check ran, then nothing shows that the new one still runs it.
    if (named.length === 0) return false;
    for (const definition of named) if (!newNames.has(definition.name)) missing.add(definition);
    break;
  }
  if (missing.size === 0) return true;
  for await (const level of followCheck(test.scope.file.path, check)) {
    for (const definition of level) missing.delete(definition);
    if (missing.size === 0) return true;
  }
  return false;
}

/** A package that only the test uses does not count. Otherwise a new version of the runner would excuse every test. */
export async function findUsedUpgrade(
  upgrades: readonly Upgrade[],
  levels: ReturnType<FollowCode>,
  project: Project,
  { isSource }: PathKinds,
): Promise<Upgrade | undefined> {
  let count = 0;
  for await (const level of levels) {
    const isFirst = count === 0;
    count += level.filter(({ statement }) => statement).length;
    if (!isFirst && count > NEAREST_DEFINITIONS) break;
    for (const definition of level.filter(({ path }) => isSource(path))) {
      const [file] = await project.read([definition.path]);
      const used = file && upgrades.find((upgrade) => usesPackage(definition, file, upgrade));
      if (used) return used;
    }
  }
  return undefined;
}
