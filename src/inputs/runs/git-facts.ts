/** What git says about the commits that a run names. Nothing here depends on a ref, or on the time. */
import { commitsBetween } from '../../git/ancestry.js';
import type { Change } from '../../git/change.js';
import { committedChanges, type ChangeSet } from '../../git/local-changes.js';
import { SUBMODULE, SYMLINK } from '../../git/parse-tree.js';
import type { Repository } from '../../git/repository.js';
import type { Commit } from '../../model/commit.js';
import { isCommitId } from '../../model/contract.js';
import { RecountError } from '../../model/errors.js';
import type { ChangeFacts, LandingFacts, ResultFacts } from '../../model/run.js';
import { DEFAULT_TEST_POLICY, TEST_POLICY_PATH } from '../../model/test-policy.js';
import { testPolicyOf } from '../tests/policy.js';
import { landsSameChange } from './same-change.js';

/** An id that several commits start with names none. */
async function commitNamed(repository: Repository, sha: string | null): Promise<Commit | undefined> {
  if (sha === null || !isCommitId(sha)) return undefined;
  return repository.findCommit(sha).catch((error: unknown) => {
    if (error instanceof RecountError && error.code === 'ambiguous-ref') return undefined;
    throw error;
  });
}

const isLink = ({ before, after }: Change): boolean =>
  [before, after].some((version) => version?.mode === SYMLINK || version?.mode === SUBMODULE);

/** A policy that was invalid then leaves this run unproven, and is no reason to refuse a whole ledger. */
async function testFacts(
  repository: Repository,
  base: Commit,
  files: ChangeSet,
): Promise<Pick<ChangeFacts, 'tests' | 'testPolicy'>> {
  const policy = await testPolicyOf(repository, base);
  const isInvalid = policy instanceof RecountError;
  const testPolicy = isInvalid ? DEFAULT_TEST_POLICY : policy;
  const { diffTestsOfChanges } = await import('../../test-diff/commits.js');
  const diff = await diffTestsOfChanges(files, testPolicy);
  const invalid = isInvalid ? [{ path: TEST_POLICY_PATH, reason: "the base's test policy is invalid" }] : [];
  return { testPolicy, tests: { ...diff, unknown: [...invalid, ...diff.unknown] } };
}

export async function resultFacts(
  repository: Repository,
  sha: string | null,
  baseSha: string | null,
): Promise<ResultFacts> {
  const result = await commitNamed(repository, sha);
  if (!result || baseSha === null) return { id: result?.id ?? null, change: null };
  const base = await commitNamed(repository, baseSha);
  const commits = base ? await commitsBetween(repository, base.id, result.id) : [];
  if (!base || !(base.id === result.id || commits.some(({ parents }) => parents.includes(base.id)))) {
    return { id: result.id, change: 'not-descendant' };
  }
  const files = await committedChanges(repository, base, result);
  const tests = await testFacts(repository, base, files);
  const paths = files.changes.map((change) => ({ path: change.path, isLink: isLink(change) }));
  return { id: result.id, change: { base: base.id, paths, commits, ...tests } };
}

/** `work` is given where the change that landed is to be compared with it. */
export async function landingFacts(
  repository: Repository,
  sha: string | null,
  work: ResultFacts | undefined,
): Promise<LandingFacts> {
  const landed = await commitNamed(repository, sha);
  const change = work?.change;
  if (!landed || !change || change === 'not-descendant')
    return { id: landed?.id ?? null, isSameChange: null };
  return {
    id: landed.id,
    isSameChange: landed.id === work.id || (await landsSameChange(repository, change, landed)),
  };
}
