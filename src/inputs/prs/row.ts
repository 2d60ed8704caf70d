import type { ExportedPullRequest } from '../../model/pull-request.js';
import { isBlank, parseYesNo } from '../files/cells.js';
import { identityReader } from './identity.js';
import type { RawRow } from './raw-row.js';
import { commitCountOf, listOf, timelineOf } from './timeline.js';
import { commitOf, textOf, type Values } from './values.js';

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

const STATES = new Map<unknown, ExportedPullRequest['state']>();
for (const [state, words] of [
  ['open', ['open', 'opened', 'reopened', 'locked', 'draft']],
  ['closed', ['closed', 'declined', 'abandoned']],
  ['merged', ['merged']],
] as const) {
  for (const word of words) STATES.set(word, state).set(word.toUpperCase(), state);
}

/** A column called `Merged` or `Closed` holds either yes and no, or the time. Undefined unless it is a time. */
function asTime(value: unknown): unknown {
  return isBlank(value) || typeof parseYesNo(value) === 'boolean' ? undefined : value;
}

export function mergeTimeOf(raw: RawRow): unknown {
  return raw.merged_at === undefined ? asTime(raw.merged) : raw.merged_at;
}

/** Whether the row itself says that it was not merged, so that it needs no merge time. */
export function isPlainlyUnmerged(raw: RawRow, { state }: ExportedPullRequest): boolean {
  return state === 'open' || parseYesNo(raw.merged) === false;
}

function marksOf(value: unknown): string[] | undefined {
  return listOf(value)?.items.filter((mark) => typeof mark === 'string');
}

/** Checks a raw row. `outer` is the repository that the enclosing page names. */
export function rowReader(
  path: string,
  values: Values,
): (raw: RawRow, outer: string | null) => ExportedPullRequest {
  const inputs = [path];
  const identify = identityReader(values);
  const baseBranches = new Map<unknown, string | null>();

  return (raw, outer) => {
    const createdAt =
      values.time('created_at', raw.created_at) ??
      values.fail('created_at', raw.created_at, {
        code: 'missing-field',
        message: 'is blank, but every pull request has a creation time',
        remedy: 'Fill it in, or remove the row if it is no pull request.',
      });
    const mergeTime = mergeTimeOf(raw);
    const mergedAt = values.time('merged_at', mergeTime);
    const closeTime = raw.closed_at === undefined ? asTime(raw.closed) : raw.closed_at;
    const said = STATES.get(raw.state) ?? STATES.get(textOf(raw.state)?.trim().toLowerCase());
    const isFlagged = raw.merged !== undefined && parseYesNo(raw.merged) === true;
    const isMerged = mergedAt !== null || isFlagged || said === 'merged';
    const { key, repository, number } = identify(raw, outer);
    const { reviews, reviewsComplete, events } = timelineOf(raw, values);
    let baseBranch = baseBranches.get(raw.base_branch);
    if (baseBranch === undefined) baseBranches.set(raw.base_branch, (baseBranch = textOf(raw.base_branch)));
    const author = values.account(raw.author);
    const closedAt =
      closeTime === undefined
        ? undefined
        : closeTime === mergeTime
          ? mergedAt
          : values.time('closed_at', closeTime);
    const updatedAt =
      raw.updated_at === closeTime ? (closedAt ?? null) : values.time('updated_at', raw.updated_at);
    // REST calls a merged pull request closed.
    const state = isFlagged || (isMerged && said === 'closed') ? 'merged' : said;
    // Before a merge, these hold whoever set auto-merge, and a test merge that is on no branch.
    const mergedBy =
      raw.merged_by === undefined ? undefined : isMerged ? values.account(raw.merged_by) : null;
    const mergeCommit =
      raw.merge_commit === undefined ? undefined : isMerged ? commitOf(raw.merge_commit) : null;
    const row: Writable<ExportedPullRequest> = {
      key,
      repository,
      number,
      inputs,
      author,
      createdAt,
      mergedAt,
      closedAt,
      updatedAt,
      state,
      mergedBy,
      baseBranch,
      headBranch: textOf(raw.head_branch),
      body: textOf(raw.body),
      reviewsComplete,
    };
    const isDraft = values.yesNo('is_draft', raw.is_draft);
    const commitCount = commitCountOf(raw.commit_count, values);
    const marks = marksOf(raw.marks);
    // A field that the export lacks takes no room, which counts in a million rows.
    if (isDraft !== undefined && isDraft !== null) row.isDraft = isDraft;
    if (mergeCommit !== undefined) row.mergeCommit = mergeCommit;
    if (raw.head_commit !== undefined) row.headCommit = commitOf(raw.head_commit);
    if (commitCount !== undefined) row.commitCount = commitCount;
    if (marks) row.marks = marks;
    if (reviews) row.reviews = reviews;
    if (events) row.events = events;
    return row;
  };
}
