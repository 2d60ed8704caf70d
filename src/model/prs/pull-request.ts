/**
 * Defines a pull request in its two forms: as an export shows it (`ExportedPullRequest`), and as it stood at the
 * cutoff (`PullRequest`). In both, a field is undefined if the export does not have it, and null if it is empty.
 */
import type { Admitted, Instant } from '../../base/time.js';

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
  /**
   * The reviewer's association with the repository on the day of the export. A `stranger` has none. For `other`, it
   * is not known whether the reviewer has write access.
   */
  readonly association?: 'member' | 'stranger' | 'other' | undefined;
  /** Set by the cut if the reviewer is not marked as an app, but an app with the same name appears in the export. */
  readonly sharesNameWithApp?: true;
}

export interface PullRequestEvent<Time extends Instant = Instant> {
  readonly kind: 'ready' | 'draft' | 'closed' | 'reopened';
  readonly at: Time;
}

/**
 * The cells of the user's own columns as text, under the names by which they were asked for. An empty cell is null,
 * and a column that the row does not have is left out.
 */
export type ColumnValues = Readonly<Record<string, string | null>>;

/** The fields that both forms have. */
interface PullRequestBase<Time extends Instant> {
  readonly repository: string | null;
  readonly number: number | null;
  readonly author: Account | null | undefined;
  readonly createdAt: Time;
  /**
   * Set if the creation time is not known, because the row has a placeholder date or was built from events that do
   * not include the creation. `createdAt` is then the first time at which the pull request is known to have existed.
   * If the export has no creation times at all (`not-exported`), `createdAt` is 0.
   */
  readonly undatedCreation?: 'placeholder' | 'not-seen' | 'not-exported' | undefined;
  /** Set if it was merged or closed according to its state, and its export has no field for the time of that. */
  readonly isEndUndated?: boolean | undefined;
  readonly mergedAt: Time | null;
  readonly closedAt: Time | null | undefined;
  readonly mergedBy: Account | null | undefined;
  /** The commit that landed. It is null unless the pull request was merged, even if the forge made a trial merge. */
  readonly mergeCommit?: string | null | undefined;
  readonly headCommit?: string | null | undefined;
  /** How many commits the pull request held. */
  readonly commitCount?: number | undefined;
  /** Its size on the day of the export. Either both of these are known, or neither is. */
  readonly linesAdded?: number | undefined;
  readonly linesRemoved?: number | undefined;
  /** The issues of its own repository that the export lists as closed by it. `listClosedIssues` adds the body's. */
  readonly listedIssues?: readonly number[] | undefined;
  /** Undefined unless the reader was asked for some columns. */
  readonly columns?: ColumnValues | undefined;
  readonly baseBranch: string | null;
  readonly headBranch: string | null;
  readonly body: string | null | undefined;
  /** Agent marks that `redact` kept in place of the body and the head branch. */
  readonly marks?: readonly string[] | undefined;
  /** The reviews that were submitted, in time order. */
  readonly reviews?: readonly Review<Time>[] | undefined;
  /** False where the export cut the list of reviews short. */
  readonly reviewsComplete: boolean;
  /** In time order. */
  readonly events?: readonly PullRequestEvent<Time>[] | undefined;
}

/** A row of an export, as it stood when it was exported. */
export interface ExportedPullRequest extends PullRequestBase<Instant> {
  /** The key of a row that has no number, such as its URL. `getRowKey` gives the key of any row. */
  readonly unnumberedKey?: string | undefined;
  /** The paths of the files that hold it, as the report lists them. */
  readonly inputs: readonly string[];
  /** The forge's host, where a URL shows it. */
  readonly host?: string | undefined;
  /** The forge's own id, if that is unique across repositories. It stays the same when a repository is renamed. */
  readonly id?: string | undefined;
  /** The row's `id`, where that is not the one above: it is small, or the row has a node id too. Reviews may name it. */
  readonly otherId?: string | undefined;
  readonly updatedAt: Instant | null;
  /** The state at the time `updatedAt`. */
  readonly state: 'open' | 'closed' | 'merged' | undefined;
  readonly isDraft?: boolean | undefined;
  /** Whether its title or labels show that a queue or a bot landed the work, and then closed it unmerged. */
  readonly isLandedByBot?: boolean | undefined;
  /** Whether it comes from a file that `redact` wrote. */
  readonly isRedacted?: boolean | undefined;
  /** Whether its export says that some other pull requests are missing from it. */
  readonly isFromIncompleteExport?: boolean | undefined;
  /** The same pull request in rows that were updated earlier, oldest first. */
  readonly earlier?: readonly ExportedPullRequest[] | undefined;
}

/** Builds a key such as `owner/name#12`. */
export function toNumberedKey(repository: string | null, number: number): string {
  return `${repository?.toLowerCase() ?? ''}#${number}`;
}

/** Returns what identifies a row's pull request across all inputs. Storing it would take a sixth more memory. */
export function getRowKey({
  repository,
  number,
  unnumberedKey = '',
}: Pick<ExportedPullRequest, 'repository' | 'number' | 'unnumberedKey'>): string {
  return number === null ? unnumberedKey : toNumberedKey(repository, number);
}

/** Lists every row that the exports hold for one pull request, oldest first. */
export function listVersions(pr: ExportedPullRequest): readonly ExportedPullRequest[] {
  return pr.earlier ? [...pr.earlier, pr] : [pr];
}

/** Lists the logins of everyone who opened, merged or reviewed any of these pull requests, in alphabetical order. */
export function listLogins(prs: readonly PullRequestBase<Instant>[]): string[] {
  const logins = new Set<string>();
  for (const { author, mergedBy, reviews = [] } of prs) {
    for (const account of [author, mergedBy, ...reviews.map((review) => review.author)])
      if (account) logins.add(account.login);
  }
  return [...logins].sort();
}

/** Returns null if the export does not say when the pull request was created. */
export function getCreationTime<Time extends Instant>(pr: PullRequestBase<Time>): Time | null {
  return pr.undatedCreation ? null : pr.createdAt;
}

/** Whether its times are missing because its export has no field for them, and not through a fault in its row. */
export function hasStateAlone(pr: PullRequestBase<Instant>): boolean {
  return pr.isEndUndated === true || pr.undatedCreation === 'not-exported';
}

/** A pull request as it stood at the cutoff, rebuilt from dated events. */
export interface PullRequest extends PullRequestBase<Admitted> {
  /** Identifies it across all inputs. It is `owner/name#12`, `#12` or the URL. */
  readonly key: string;
  /** `unmerged` means either open or closed. It is used when the export has no close times to tell which. */
  readonly status: 'merged' | 'closed' | 'open' | 'unmerged';
  /** Whether a queue or a bot landed it and then closed it. If so, it counts as merged at its close time. */
  readonly isLandedByBot: boolean;
  /**
   * What is wrong with its times, if anything. Such a pull request is reported as a finding, and has no time to
   * merge.
   */
  readonly defect:
    | 'created-undated'
    | 'merged-before-created'
    | 'merged-undated'
    | 'closed-before-created'
    | 'closed-undated'
    | null;
  /** Undefined where the export has no draft events. */
  readonly openedAsDraft: boolean | undefined;
}

/** Everything that was read from `--prs`. */
export interface PullRequestExport {
  /** Those that `--pr-author` selects, or all of them. */
  readonly counted: readonly ExportedPullRequest[];
  /** Every pull request. Those that are not counted still show which accounts are apps, and when commits landed. */
  readonly all: readonly ExportedPullRequest[];
  /** Whether any of the files is one that `redact` wrote. */
  readonly isRedacted: boolean;
}
