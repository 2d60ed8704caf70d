/** Converts a raw row, whose values are still as the export wrote them, to a checked pull request. */
import { min } from 'd3-array';
import { memoize } from '../../../base/memoize.js';
import type { Instant } from '../../../base/time.js';
import type { ExportedPullRequest } from '../../../model/prs/pull-request.js';
import { isBlank, parseCount } from '../../files/cell-values.js';
import { isAccountField, markIfBot } from './account.js';
import { createIdentityReader, readId } from './identity.js';
import { readListedIssues } from './listed-issues.js';
import { readLandedByBot, readOutcome, UNKNOWN_STATE } from './outcome.js';
import type { RawRow } from './raw-row.js';
import { parseList, readCommitCount, readTimeline } from './timeline.js';
import { asCommitId, asText, type ValueReaders } from './values.js';

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

const UNDATED_CREATIONS = ['placeholder', 'not-seen'] as const;

/** For a row whose creation time is a placeholder: its earliest other time, by which it must have existed. */
function findFirstKnownTime(
  raw: RawRow,
  times: (Instant | null | undefined)[],
  values: ValueReaders,
): Instant {
  const first = min(times, (time) => time);
  if (!isBlank(raw.created_at) && first !== undefined) return first;
  return values.fail('created_at', raw.created_at, {
    code: 'missing-field',
    message: isBlank(raw.created_at)
      ? 'is blank, but every pull request has a creation time'
      : 'is a placeholder that stands for no date, and the row has no other time',
    remedy: 'Fill it in, or remove the row if it is no pull request.',
  });
}

/**
 * Reads a number of lines, which may be written as in a diff: `+12` or `-3`. Anything else, such as `1.2k`, gives NaN,
 * for which `absent-fields.ts` drops the sizes of the whole file.
 */
function readLineCount(value: unknown): number | undefined {
  if (isBlank(value)) return undefined;
  const count = parseCount(typeof value === 'number' ? Math.abs(value) : asText(value)?.replace(/^[-−]/, ''));
  return typeof count === 'number' ? count : NaN;
}

/** `pageRepository` is the repository that the page around the row names, if it names one. */
type ParseRow = (raw: RawRow, pageRepository: string | null) => ExportedPullRequest;

export function createRowParser(path: string, values: ValueReaders): ParseRow {
  const inputs = [path];
  const identify = createIdentityReader(values);
  // Rows with the same base branch share one string.
  const readBaseBranch = memoize(asText);

  return function parseRow(raw, pageRepository): ExportedPullRequest {
    const creationTime = values.time('created_at', raw.created_at);
    const outcome = readOutcome(raw, values);
    const { state, mergedAt, closedAt } = outcome;
    const isMerged = mergedAt !== null || state === 'merged';
    const { unnumberedKey, repository, number, host, id } = identify(raw, pageRepository);
    const { reviews, reviewsComplete, events } = readTimeline(raw, values);
    // A closed pull request was usually last updated when it closed, so that time need not be parsed again.
    const updatedAt =
      typeof closedAt === 'number' && raw.updated_at === raw.closed_at
        ? closedAt
        : values.time('updated_at', raw.updated_at);
    const hasNoCreationField =
      raw.created_at === undefined || raw.recountFields?.created_undated === 'not-exported';
    const createdAt =
      creationTime ??
      (hasNoCreationField
        ? 0
        : findFirstKnownTime(
            raw,
            [mergedAt, closedAt, updatedAt, reviews?.[0]?.at, events?.[0]?.at],
            values,
          ));
    // Ignore these unless it was merged. Until then, GitHub fills them with whoever enabled auto-merge and a
    // test merge.
    const mergedBy =
      raw.merged_by === undefined
        ? undefined
        : isMerged
          ? values.account(markIfBot(raw.merged_by, raw.merged_by_type, raw.merged_by_is_bot))
          : null;
    const mergeCommit =
      raw.merge_commit === undefined ? undefined : isMerged ? asCommitId(raw.merge_commit) : null;
    const row: Writable<ExportedPullRequest> = {
      repository,
      number,
      host,
      id,
      inputs,
      author: isAccountField(raw.author)
        ? values.account(markIfBot(raw.author, raw.author_type, raw.author_is_bot))
        : undefined,
      createdAt,
      mergedAt,
      closedAt,
      updatedAt,
      state,
      mergedBy,
      baseBranch: readBaseBranch(raw.base_branch),
      headBranch: asText(raw.head_branch),
      body: raw.body === undefined ? undefined : asText(raw.body),
      reviewsComplete,
    };
    const isDraft = values.yesNo('is_draft', raw.is_draft);
    const isLandedByBot = readLandedByBot(raw, outcome, values);
    const commitCount = readCommitCount(raw.commit_count, values);
    const marks = parseList(raw.marks)?.items.filter((mark) => typeof mark === 'string');
    const [linesAdded, linesRemoved] = [readLineCount(raw.lines_added), readLineCount(raw.lines_removed)];
    // These fields are added only if the export has them, which saves much memory over a million rows.
    if (unnumberedKey !== undefined) row.unnumberedKey = unnumberedKey;
    if (isDraft !== undefined && isDraft !== null) row.isDraft = isDraft;
    if (isLandedByBot !== undefined) row.isLandedByBot = isLandedByBot;
    if (mergeCommit !== undefined) row.mergeCommit = mergeCommit;
    if (raw.head_commit !== undefined) row.headCommit = asCommitId(raw.head_commit);
    if (commitCount !== undefined) row.commitCount = commitCount;
    if (linesAdded !== undefined && linesRemoved !== undefined) {
      row.linesAdded = linesAdded;
      row.linesRemoved = linesRemoved;
    }
    if (raw.closed_issues !== undefined)
      row.listedIssues = readListedIssues(raw.closed_issues, repository, values);
    const otherId = readId(raw.id);
    if (otherId !== null && otherId !== id && otherId !== String(number)) row.otherId = otherId;
    if (raw.columns) row.columns = raw.columns;
    if (marks) row.marks = marks;
    if (reviews) row.reviews = reviews;
    if (events) row.events = events;
    if (creationTime === null) row.undatedCreation = hasNoCreationField ? 'not-exported' : 'placeholder';
    if (raw.isEndUndated) {
      if (state === undefined) values.fail('state', raw.state, UNKNOWN_STATE);
      row.isEndUndated = true;
    }
    if (!raw.recountFields) return row;

    const { created_undated, export_incomplete, earlier } = raw.recountFields;
    row.undatedCreation ??= UNDATED_CREATIONS.find((cause) => cause === created_undated);
    if (values.yesNo('export_incomplete', export_incomplete)) row.isFromIncompleteExport = true;
    if (raw.recountFields.isRedacted) row.isRedacted = true;
    if (earlier?.length) row.earlier = earlier.map((version) => parseRow(version, pageRepository));
    return row;
  };
}
