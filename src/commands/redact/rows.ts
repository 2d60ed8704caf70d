/** Redacts one pull request. */
import { createMarkIndex } from '../../rules/identity/mark-index.js';
import { findPullRequestMarks, NAMES_MODEL, NAMES_RUN } from '../../rules/identity/marks.js';
import { leavesTrunk } from '../../cutoff/late-merges.js';
import { KEYLESS } from '../../inputs/prs/rows/identity.js';
import { COMMIT_ID } from '../../model/attempts/attempt.js';
import { listClosedIssues } from '../../model/prs/closed-issues.js';
import type { ExportedPullRequest } from '../../model/prs/pull-request.js';
import type { RedactSettings } from './options.js';
import type { Pseudonyms } from './pseudonyms.js';

/**
 * Returns a function that copies only the fields listed here. A field that is added to the model later is
 * therefore left out of redacted files until someone adds it to this list.
 */
export function createRedactor(
  pseudonyms: Pseudonyms,
  { catalogue }: RedactSettings,
): (pr: ExportedPullRequest) => ExportedPullRequest {
  const markIndex = createMarkIndex({ catalogue });
  // Only known marks are kept, because an export may have a `marks` column of its own with any text in it.
  const isKnownMark = (id: string): boolean => id === NAMES_MODEL || id === NAMES_RUN || !!markIndex.get(id);
  const redactCommit = <T extends null | undefined>(id: string | T): string | T =>
    typeof id === 'string' && !COMMIT_ID.test(id) ? pseudonyms.opaque(id) : id;

  const redactKey = (key: string): string => (key.startsWith(KEYLESS) ? key : pseudonyms.opaque(key));

  return function redactRow(pr): ExportedPullRequest {
    const repository = pr.repository && pseudonyms.repository(pr.repository);
    const wasScanned = pr.body !== undefined || pr.headBranch !== null || pr.marks !== undefined;
    return {
      unnumberedKey: pr.unnumberedKey && redactKey(pr.unnumberedKey),
      repository,
      number: pr.number,
      host: pr.host && pseudonyms.opaque(pr.host),
      id: pr.id && pseudonyms.opaque(pr.id),
      inputs: [],
      author: pr.author && pseudonyms.account(pr.author),
      createdAt: pr.createdAt,
      undatedCreation: pr.undatedCreation,
      isEndUndated: pr.isEndUndated,
      mergedAt: pr.mergedAt,
      closedAt: pr.closedAt,
      updatedAt: pr.updatedAt,
      state: pr.state,
      isDraft: pr.isDraft,
      isLandedByBot: pr.isLandedByBot,
      mergedBy: pr.mergedBy && pseudonyms.account(pr.mergedBy),
      mergeCommit: redactCommit(pr.mergeCommit),
      headCommit: redactCommit(pr.headCommit),
      commitCount: pr.commitCount,
      linesAdded: pr.linesAdded,
      linesRemoved: pr.linesRemoved,
      listedIssues: listClosedIssues(pr),
      baseBranch: pr.baseBranch && pseudonyms.branch(pr.baseBranch),
      // This much must stay. Otherwise a release from the trunk would look like a late merge into the trunk,
      // and would move the snapshot.
      headBranch: leavesTrunk(pr) ? 'main' : null,
      body: undefined,
      marks: wasScanned ? findPullRequestMarks(pr, catalogue).filter(isKnownMark) : undefined,
      reviews: pr.reviews?.map((review) => ({
        author: review.author && pseudonyms.account(review.author),
        at: review.at,
        state: review.state,
        commit: redactCommit(review.commit),
        association: review.association,
      })),
      reviewsComplete: pr.reviewsComplete,
      events: pr.events?.map(({ kind, at }) => ({ kind, at })),
      isRedacted: true,
      isFromIncompleteExport: pr.isFromIncompleteExport,
      earlier: pr.earlier?.map(redactRow),
    };
  };
}
