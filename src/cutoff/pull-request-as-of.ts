/** Holds a pull request as it stood at the cutoff, without copying the exported row. */
import { getRowKey, type ExportedPullRequest, type PullRequest } from '../model/prs/pull-request.js';
import type { Admitted } from '../base/time.js';

/** What had become of a pull request by the cutoff. */
export type Ending = Pick<PullRequest, 'status' | 'mergedAt' | 'closedAt' | 'defect'>;
type Timeline = Pick<PullRequest, 'reviews' | 'events'>;

/** For fields that describe the merge. If the merge came after the cutoff, their values must not be seen. */
function onceMerged<T>({ status }: Ending, value: T | undefined): T | null | undefined {
  return status === 'merged' || value === undefined ? value : null;
}

/**
 * It stores the fields that the cut rebuilt, and reads all the others from the exported row, which it keeps private.
 * Copying every field would take a quarter more memory on a large export. Most of its fields are getters, so
 * spreading it does not copy them.
 */
export class PullRequestAsOf implements PullRequest {
  readonly #row: ExportedPullRequest;
  readonly #timeline: Timeline | undefined;
  #key: string | undefined;
  readonly createdAt: Admitted;
  readonly status: Ending['status'];
  readonly mergedAt: Ending['mergedAt'];
  readonly closedAt: Ending['closedAt'];
  readonly defect: Ending['defect'];

  constructor(row: ExportedPullRequest, createdAt: Admitted, ending: Ending, timeline: Timeline | undefined) {
    this.#row = row;
    this.#timeline = timeline;
    this.createdAt = createdAt;
    this.status = ending.status;
    this.mergedAt = ending.mergedAt;
    this.closedAt = ending.closedAt;
    this.defect = ending.defect;
  }

  get key(): PullRequest['key'] {
    return (this.#key ??= getRowKey(this.#row));
  }
  get repository(): PullRequest['repository'] {
    return this.#row.repository;
  }
  get number(): PullRequest['number'] {
    return this.#row.number;
  }
  get author(): PullRequest['author'] {
    return this.#row.author;
  }
  get baseBranch(): PullRequest['baseBranch'] {
    return this.#row.baseBranch;
  }
  get headBranch(): PullRequest['headBranch'] {
    return this.#row.headBranch;
  }
  get undatedCreation(): PullRequest['undatedCreation'] {
    // This is asked of every pull request in every period, and fetching the row from memory is the slow part.
    return this.defect === 'created-undated' ? this.#row.undatedCreation : undefined;
  }
  get isEndUndated(): PullRequest['isEndUndated'] {
    return this.status !== 'open' && this.#row.isEndUndated;
  }
  get isLandedByBot(): PullRequest['isLandedByBot'] {
    return this.status === 'merged' && this.#row.isLandedByBot === true;
  }
  get body(): PullRequest['body'] {
    return this.#row.body;
  }
  get marks(): PullRequest['marks'] {
    return this.#row.marks;
  }
  get linesAdded(): PullRequest['linesAdded'] {
    return this.#row.linesAdded;
  }
  get linesRemoved(): PullRequest['linesRemoved'] {
    return this.#row.linesRemoved;
  }
  get listedIssues(): PullRequest['listedIssues'] {
    return this.#row.listedIssues;
  }
  get columns(): PullRequest['columns'] {
    return this.#row.columns;
  }
  get reviewsComplete(): PullRequest['reviewsComplete'] {
    return this.#row.reviewsComplete;
  }
  get reviews(): PullRequest['reviews'] {
    return this.#timeline?.reviews;
  }
  get events(): PullRequest['events'] {
    return this.#timeline?.events;
  }
  get mergedBy(): PullRequest['mergedBy'] {
    return onceMerged(this, this.#row.mergedBy);
  }
  get mergeCommit(): PullRequest['mergeCommit'] {
    return onceMerged(this, this.#row.mergeCommit);
  }
  get headCommit(): PullRequest['headCommit'] {
    return onceMerged(this, this.#row.headCommit);
  }
  get commitCount(): PullRequest['commitCount'] {
    return onceMerged(this, this.#row.commitCount) ?? undefined;
  }

  /**
   * The first change of draft status shows how the pull request was opened, even if it came after the cutoff. If
   * there was no change, it was opened as it is now.
   */
  get openedAsDraft(): PullRequest['openedAsDraft'] {
    const { events, isDraft } = this.#row;
    if (events === undefined) return undefined;
    const first = events.find(({ kind }) => kind === 'ready' || kind === 'draft');
    return first ? first.kind === 'ready' : (isDraft ?? false);
  }
}
