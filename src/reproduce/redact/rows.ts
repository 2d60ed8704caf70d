import { markIndex } from '../../analyzers/identity/mark-index.js';
import { marksOf, NAMES_MODEL, NAMES_RUN } from '../../analyzers/identity/marks.js';
import { KEYLESS, numberedKey } from '../../inputs/prs/identity.js';
import { COMMIT_ID } from '../../model/attempt-record.js';
import type { ExportedPullRequest } from '../../model/pull-request.js';
import type { RedactSettings } from '../../options/redact.js';
import type { Pseudonyms } from './pseudonyms.js';

/** The allow-list. Every field is named, so that one added to the model does not compile until it is judged here. */
export function redactor(
  names: Pseudonyms,
  { catalogue }: RedactSettings,
): (pr: ExportedPullRequest) => ExportedPullRequest {
  const index = markIndex({ catalogue });
  // An export may bring a `marks` column of its own, with any text in it.
  const isMark = (id: string): boolean => id === NAMES_MODEL || id === NAMES_RUN || !!index.get(id);
  const commit = <T extends null | undefined>(id: string | T): string | T =>
    typeof id === 'string' && !COMMIT_ID.test(id) ? names.opaque(id) : id;

  function keyOf({ key, number }: ExportedPullRequest, repository: string | null): string {
    if (number !== null) return numberedKey(repository, number);
    return key.startsWith(KEYLESS) ? key : names.opaque(key);
  }

  return (pr) => {
    const repository = pr.repository && names.repository(pr.repository);
    const wasScanned = pr.body !== null || pr.headBranch !== null || pr.marks !== undefined;
    return {
      key: keyOf(pr, repository),
      repository,
      number: pr.number,
      inputs: [],
      author: pr.author && names.account(pr.author),
      createdAt: pr.createdAt,
      mergedAt: pr.mergedAt,
      closedAt: pr.closedAt,
      updatedAt: pr.updatedAt,
      state: pr.state,
      isDraft: pr.isDraft,
      mergedBy: pr.mergedBy && names.account(pr.mergedBy),
      mergeCommit: commit(pr.mergeCommit),
      headCommit: commit(pr.headCommit),
      commitCount: pr.commitCount,
      baseBranch: pr.baseBranch && names.branch(pr.baseBranch),
      headBranch: null,
      body: null,
      marks: wasScanned ? marksOf(pr, catalogue).filter(isMark) : undefined,
      reviews: pr.reviews?.map((review) => ({
        author: review.author && names.account(review.author),
        at: review.at,
        state: review.state,
        commit: commit(review.commit),
      })),
      reviewsComplete: pr.reviewsComplete,
      events: pr.events?.map(({ kind, at }) => ({ kind, at })),
    };
  };
}
