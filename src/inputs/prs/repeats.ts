/** Rows that are one pull request, made into one. */
import { invalid, type Place, type RecountError } from '../../model/errors.js';
import { sortedBy } from '../../model/order.js';
import type { ExportedPullRequest } from '../../model/pull-request.js';

type Row = ExportedPullRequest;
export type PlaceOf = (row: Row) => Place;

function conflict(rows: readonly Row[], field: keyof Row, placeOf: PlaceOf): RecountError {
  const [first, second] = sortedBy(
    rows.map(placeOf),
    ({ path }) => path,
    ({ line }) => line ?? null,
  );
  const name = field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return invalid({
    code: 'conflicting-rows',
    message: `pull request ${rows[0]?.key} is also at ${first?.path}:${first?.line}, with another ${name}`,
    remedy:
      field === 'createdAt'
        ? 'If they are from different repositories, export the url or repository field too. Otherwise remove the wrong row.'
        : 'Remove the stale row, or export updatedAt too, so that the later row can win.',
    place: second,
  });
}

const caseless = (value: unknown): string => JSON.stringify(value).toLowerCase();

/**
 * The most recently updated row wins. Rows with no such order between them must agree, and fill in each other's
 * missing fields. Two creation times mean two pull requests under one key, whichever is newer.
 */
export function asOneRow(all: readonly [Row, ...Row[]], placeOf: PlaceOf): Row {
  const [first] = all;
  const stranger = all.find((row) => row.createdAt !== first.createdAt);
  if (stranger) throw conflict([first, stranger], 'createdAt', placeOf);
  const latest = all.reduce((max, row) => Math.max(max, row.updatedAt ?? max), -Infinity);
  const rivals = all.filter((row) => (row.updatedAt ?? latest) === latest);

  /** `gist` is what must agree. Among the values that do, the fullest is kept. */
  function agreed<Field extends keyof Row>(
    field: Field,
    rows: readonly Row[] = rivals,
    gist: (value: Row[Field]) => string = caseless,
  ): Row[Field] | undefined {
    const having = rows.filter((row) => row[field] !== undefined);
    const [best] = sortedBy(
      having,
      (row) => -JSON.stringify(row[field]).length,
      (row) => JSON.stringify(row[field]),
    );
    const other = best && having.find((row) => gist(row[field]) !== gist(best[field]));
    if (other) throw conflict([best, other], field, placeOf);
    return best?.[field];
  }
  /** For fields whose null may only mean that the export did not say. */
  const known = <Field extends keyof Row>(
    field: Field,
    gist?: (value: Row[Field]) => string,
  ): Row[Field] | null =>
    agreed(
      field,
      rivals.filter((row) => row[field] !== null),
      gist,
    ) ?? null;

  const reviewed = rivals.filter((row) => row.reviews !== undefined);
  const complete = reviewed.filter((row) => row.reviewsComplete);
  return {
    key: first.key,
    repository:
      sortedBy(
        all.map((row) => row.repository),
        (name) => name,
      )[0] ?? null,
    number: first.number,
    inputs: sortedBy(new Set(all.flatMap((row) => row.inputs)), (path) => path),
    author: known('author'),
    createdAt: first.createdAt,
    mergedAt: agreed('mergedAt') ?? null,
    closedAt: agreed('closedAt'),
    updatedAt: latest === -Infinity ? null : latest,
    state: agreed('state'),
    isDraft: agreed('isDraft'),
    mergedBy: agreed('mergedBy'),
    mergeCommit: agreed('mergeCommit'),
    headCommit: agreed('headCommit'),
    commitCount: agreed('commitCount'),
    baseBranch: known('baseBranch'),
    headBranch: known('headBranch'),
    body: known('body', (body) => body?.replace(/\s+/g, '') ?? ''),
    marks: agreed('marks'),
    // gh does not mark a reviewer as a bot, so two true lists can differ in their logins.
    reviews:
      complete.length > 0
        ? agreed('reviews', complete, (reviews) => caseless(reviews).replace(/\[bot\]|"isbot":\w+/g, ''))
        : agreed('reviews', reviewed, () => ''),
    reviewsComplete: complete.length > 0 || rivals.every((row) => row.reviewsComplete),
    events: agreed('events'),
  };
}
