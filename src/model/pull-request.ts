import type { Admitted, Instant } from './time.js';

/** One account. An app is always spelt `x[bot]`. A deleted or missing account is null, never an Account. */
export interface Account {
  readonly login: string;
  readonly isBot: boolean;
}

export interface Review<Time extends Instant = Instant> {
  readonly author: Account | null;
  readonly at: Time;
  readonly state: 'approved' | 'changes-requested' | 'commented' | 'dismissed';
  /** The commit that was reviewed. */
  readonly commit: string | null;
}

export interface PullRequestEvent<Time extends Instant = Instant> {
  readonly kind: 'ready' | 'draft' | 'closed' | 'reopened';
  readonly at: Time;
}

/** What the cutoff leaves in place. Throughout, undefined means that the export has no such field. */
interface PullRequestBase<Time extends Instant> {
  /** Unique across all inputs: `owner/name#12`, `#12`, or the URL. */
  readonly key: string;
  readonly repository: string | null;
  readonly number: number | null;
  readonly author: Account | null;
  readonly createdAt: Time;
  readonly mergedAt: Time | null;
  readonly closedAt: Time | null | undefined;
  readonly mergedBy: Account | null | undefined;
  /** The commit that landed. Null unless merged: a forge's test merge is dropped. */
  readonly mergeCommit?: string | null | undefined;
  readonly headCommit?: string | null | undefined;
  /** How many commits the pull request held. */
  readonly commitCount?: number | undefined;
  readonly baseBranch: string | null;
  readonly headBranch: string | null;
  readonly body: string | null;
  /** Agent marks that `redact` kept in place of the body and the head branch. */
  readonly marks?: readonly string[] | undefined;
  /** In time order. Reviews never submitted are dropped. */
  readonly reviews?: readonly Review<Time>[] | undefined;
  /** False where the export cut the list of reviews short. */
  readonly reviewsComplete: boolean;
  /** In time order. */
  readonly events?: readonly PullRequestEvent<Time>[] | undefined;
}

/** A row of an export, as it stood when it was exported. */
export interface ExportedPullRequest extends PullRequestBase<Instant> {
  /** The paths of the files that hold it, as the report lists them. */
  readonly inputs: readonly string[];
  readonly updatedAt: Instant | null;
  /** Undated, so it serves only to find a defective row. */
  readonly state: 'open' | 'closed' | 'merged' | undefined;
  readonly isDraft?: boolean | undefined;
}

/** A pull request as it stood at the cutoff, rebuilt from dated events. */
export interface PullRequest extends PullRequestBase<Admitted> {
  /** `unmerged` is open or closed, where the export has no close times to tell which. */
  readonly status: 'merged' | 'closed' | 'open' | 'unmerged';
  /** A defective row is a finding, and has no latency. */
  readonly defect:
    | 'merged-before-created'
    | 'merged-undated'
    | 'closed-before-created'
    | 'closed-undated'
    | null;
  /** Undefined where the export has no draft events. */
  readonly openedAsDraft: boolean | undefined;
}
