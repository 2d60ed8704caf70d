/** Reads the files of `--reviews`, which list reviews apart from their pull requests. */
import { invalid, type Place } from '../../../base/errors.js';
import type { Review } from '../../../model/prs/pull-request.js';
import { exportFailedError, isBlank, isEmptyRow, quote } from '../../files/cell-values.js';
import { isFields, normalizeName, type FieldNames, type Fields } from '../../files/field-names.js';
import type { InputFile } from '../../files/inputs.js';
import { getNested } from '../../files/json-values.js';
import { markIfBot, type ReadAccount } from '../rows/account.js';
import { parsePullRequestUrl, parseRepositoryName, readId } from '../rows/identity.js';
import { createReview, findReviewState } from '../rows/timeline.js';
import { asText, createValueReaders, type ValueReaders } from '../rows/values.js';

/**
 * One `--columns` applies to both the reviews and the pull requests. So a field here has a name of its own, such as
 * `review_state`, unless it means the same in both.
 */
const REVIEW_FIELDS = {
  pr_url: ['pull_request_url', 'pull_url', 'html_url', 'url', 'link'],
  pr_id: ['pull_request_id', 'pull_id', 'mr_id'],
  pr_number: ['pull_number', 'pull_request_number', 'number', 'pr', 'pr_#', 'pull_request'],
  repository: ['repo', 'repo_full_name', 'repository_full_name', 'repository_url', 'repo_url', 'repo_name'],
  reviewer: ['reviewer_login', 'user', 'user_login', 'author', 'author_login', 'login', 'username'],
  reviewer_type: ['user_type', 'author_type', 'author_typename'],
  reviewer_is_bot: ['user_is_bot', 'author_is_bot'],
  review_state: ['state', 'status', 'verdict'],
  submitted_at: [
    'submitted',
    'submitted_on',
    'reviewed_at',
    'review_date',
    'created_at',
    'created_date',
    'date',
  ],
  reviewed_commit: ['commit_id', 'commit', 'commit_sha'],
  association: ['author_association'],
} satisfies FieldNames;

/** A review, with whatever its row says about which pull request it belongs to. */
export interface ListedReview {
  readonly review: Review;
  readonly place: Place;
  readonly id: string | null;
  readonly repository: string | null;
  readonly number: number | null;
}

function checkFields(has: (field: string) => boolean, place: Place): void {
  const reference = ['pr_id', 'pr_url', 'pr_number'].find(has) ?? 'pr_id';
  const missing = [reference, 'reviewer', 'review_state', 'submitted_at'].find((field) => !has(field));
  if (missing === undefined) return;
  throw invalid({
    code: 'missing-field',
    message: `the reviews have no ${missing === 'pr_id' ? 'pr_id, pr_url or pr_number' : missing}`,
    remedy: `If it goes by another name, give --columns ${missing}=<header>.`,
    place,
  });
}

const UNKNOWN_STATE = {
  code: 'invalid-field',
  message: 'is not the state of a review',
  remedy: 'Write approved, changes_requested, commented, dismissed or pending.',
};
const NO_REFERENCE = {
  code: 'missing-field',
  message: 'does not identify a pull request',
  remedy: 'Give its id with every digit, its URL or its number.',
};
const NO_VALUE = { code: 'missing-field', message: 'is blank, but a review needs it', remedy: 'Fill it in.' };

/** Returns undefined for what is not a review yet: a draft, or Gitea's request for one. */
function parseReview(row: Fields, values: ValueReaders, place: Place): ListedReview | undefined {
  const word = normalizeName(asText(row.review_state) ?? '');
  if (word === 'pending' || word === 'requestreview') return undefined;
  const state = findReviewState(word) ?? values.fail('review_state', row.review_state, UNKNOWN_STATE);
  const at =
    values.time('submitted_at', row.submitted_at) ?? values.fail('submitted_at', row.submitted_at, NO_VALUE);
  const fromUrl = parsePullRequestUrl(row.pr_url) ?? parsePullRequestUrl(row.pr_number);
  const id = readId(row.pr_id);
  const number =
    fromUrl?.number ?? values.count('pr_number', getNested(row.pr_number, 'number') ?? row.pr_number);
  if (id === null && number === null && isBlank(row.pr_url))
    values.fail('pr_id', row.pr_id ?? '', NO_REFERENCE);
  // Gitea keeps the state of a dismissed review, and sets this flag.
  const isDismissed = row.dismissed === true;
  const review = createReview(
    values.account(markIfBot(row.reviewer, row.reviewer_type, row.reviewer_is_bot)),
    at,
    isDismissed ? 'dismissed' : state,
    row.reviewed_commit,
    row.association,
  );
  return {
    review,
    place,
    id,
    number,
    repository: fromUrl?.repository ?? parseRepositoryName(row.repository),
  };
}

export async function readReviewFile(
  file: InputFile,
  readAccount: ReadAccount,
  onBadRow: (error: unknown) => void,
): Promise<ListedReview[]> {
  const { path } = file;
  const reviews: ListedReview[] = [];
  let line = 1;
  const values = createValueReaders(file, readAccount, () => line);
  const visit = (row: unknown, at: number): void => {
    line = at;
    const place = { path, line };
    if (Array.isArray(row))
      return row.forEach((element) => visit(isFields(element) ? rename(element) : element, at));
    if (!isFields(row)) {
      throw invalid({
        code: 'invalid-field',
        message: `${quote(row)} is not a review`,
        remedy: 'Give a list of reviews.',
        place,
      });
    }
    if ('documentation_url' in row) throw exportFailedError(row.message, place);
    try {
      // GitHub leaves the time out of a review that is still pending.
      checkFields((field) => field in row || field === 'submitted_at', place);
      const listed = isEmptyRow(row) ? undefined : parseReview(row, values, place);
      if (listed) reviews.push(listed);
    } catch (error) {
      onBadRow(error);
    }
  };
  const rename = file.createRenamer(REVIEW_FIELDS);
  const form = await file.records(visit, {
    fields: REVIEW_FIELDS,
    onBadRow,
    onHeader(names, at) {
      const found = file.matchKeys(names, REVIEW_FIELDS);
      checkFields((field) => found.has(field), { path, line: at });
    },
    selectColumns: (names) => [...file.matchKeys(names, REVIEW_FIELDS).values(), 'dismissed'],
  });
  if (form !== 'empty') return reviews;
  const message = 'the file is empty, so the command that exported it may have failed';
  throw invalid({ code: 'empty-input', message, remedy: 'Export the reviews again.', place: { path } });
}
