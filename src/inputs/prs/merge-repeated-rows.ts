/** Merges the rows that describe the same pull request, such as those of exports made on different days. */
import { max, min } from 'd3-array';
import { invalid, type Place, type RecountError } from '../../base/errors.js';
import { groupedBy, sortedBy } from '../../base/order.js';
import {
  getRowKey,
  hasStateAlone,
  listVersions,
  type ExportedPullRequest,
} from '../../model/prs/pull-request.js';
import type { PullRequestIdentity } from './rows/identity.js';

type Row = ExportedPullRequest;
/** Finds the file and line that a row was read from, for an error. */
export type LocateRow = (row: Row) => Place;

function conflictError(rows: readonly Row[], field: string, locateRow: LocateRow): RecountError {
  const [first, second] = sortedBy(
    rows.map(locateRow),
    ({ path }) => path,
    ({ line }) => line ?? null,
  );
  return invalid({
    code: 'conflicting-rows',
    message: `pull request ${rows[0] && getRowKey(rows[0])} is also at ${first?.path}:${first?.line}, with another ${field}`,
    remedy:
      field === 'created_at'
        ? 'If they are from different repositories, export the url field too, or audit them apart. Otherwise remove the wrong row.'
        : 'Remove the stale row, or export updatedAt too, so that the later row can win.',
    place: second,
  });
}

function repeatedNumberError(rows: readonly Row[], locateRow: LocateRow): RecountError {
  const [first, second] = sortedBy(rows.map(locateRow), ({ line }) => line ?? null);
  return invalid({
    code: 'conflicting-rows',
    message: `pull request ${rows[0] && getRowKey(rows[0])} is also on line ${first?.line}, and nothing shows whether they are the same`,
    remedy:
      'Name the column of URLs or repositories, as in --columns repository=<header>, or remove the repeated row.',
    place: second,
  });
}

const toSnakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const toLowerCaseJson = (value: unknown): string => JSON.stringify(value).toLowerCase();

/**
 * Drops what two correct exports may differ in: gh does not mark bots, and a reviewer's association can
 * change.
 */
const normalizeReviews = (reviews: Row['reviews']): string =>
  toLowerCaseJson(reviews).replace(/\[bot\]|"isbot":\w+|,"association":"\w+"/g, '');

/** The fields that are the same in every version of a pull request. */
type SharedFields = PullRequestIdentity &
  Pick<Row, 'inputs' | 'createdAt' | 'undatedCreation' | 'isFromIncompleteExport' | 'isRedacted'>;

/**
 * Throws if the rows differ in creation time: they are then two pull requests with one key, and not two
 * versions.
 */
function findSharedFields(
  all: readonly Row[],
  { unnumberedKey, number }: Row,
  locateRow: LocateRow,
): SharedFields {
  const dated = all.filter((row) => !row.undatedCreation);
  const [first] = dated;
  const different = dated.find((row) => row.createdAt !== first?.createdAt);
  if (first && different) throw conflictError([first, different], 'created_at', locateRow);
  // With no creation time to compare, rows that share only a number or a small id may well be of different repositories.
  const bare = all.filter(
    (row) => row.undatedCreation === 'not-exported' && /^[#@]/.test(getRowKey(row)) && row.id === undefined,
  );
  const repeated = groupedBy(bare, (row) => row.inputs[0] ?? '').find(([, rows]) => rows.length > 1)?.[1];
  if (repeated) throw repeatedNumberError(repeated, locateRow);
  const timed = all.filter((row) => row.undatedCreation !== 'not-exported');
  const bestDated = timed.length > 0 ? timed : all;
  return {
    unnumberedKey,
    number,
    repository: min(all, (row) => row.repository) ?? null,
    host: min(all, (row) => row.host),
    id: min(all, (row) => row.id),
    inputs: [...new Set(all.flatMap((row) => row.inputs))].sort(),
    createdAt: first?.createdAt ?? min(bestDated, (row) => row.createdAt) ?? 0,
    undatedCreation: first ? undefined : bestDated.flatMap((row) => row.undatedCreation ?? []).sort()[0],
    isRedacted: all.some((row) => row.isRedacted) || undefined,
    isFromIncompleteExport: all.some((row) => row.isFromIncompleteExport) || undefined,
  };
}

/**
 * Rows from GitHub's trimmed events may share a second. They are taken in the order opened, closed, reopened,
 * merged.
 */
function keepLastEvents(tiedRows: readonly Row[]): readonly Row[] {
  if (!tiedRows.some((row) => row.undatedCreation === 'not-seen')) return tiedRows;
  const getStep = ({ state, undatedCreation }: Row): number =>
    state === 'merged' ? 3 : state === 'closed' ? 1 : undatedCreation ? 2 : 0;
  const last = max(tiedRows, getStep);
  return tiedRows.filter((row) => getStep(row) === last);
}

/** Merges the user's own columns. Rows from different tables may have different ones, but must agree where both do. */
function mergeColumns(rows: readonly Row[], locateRow: LocateRow): Row['columns'] {
  const cells = rows.flatMap((row) =>
    Object.entries(row.columns ?? {}).map(([name, value]) => ({ row, name, value })),
  );
  const merged = groupedBy(cells, ({ name }) => name).map(([name, same]) => {
    const first = same.find(({ value }) => value !== null);
    const other = same.find(({ value }) => value !== null && value !== first?.value);
    if (first && other) throw conflictError([first.row, other.row], name, locateRow);
    return [name, first?.value ?? null] as const;
  });
  return rows.some((row) => row.columns) ? Object.fromEntries(merged) : undefined;
}

/**
 * Merges rows with the same update time. None is newer, so they must agree, but each may fill in what the
 * others lack.
 */
function mergeTiedRows(
  all: readonly Row[],
  locateRow: LocateRow,
): Omit<Row, keyof SharedFields | 'updatedAt'> {
  const tiedRows = keepLastEvents(all);
  // A row that gives only a state contradicts no row that has the times.
  const timed = tiedRows.filter((row) => !hasStateAlone(row));
  const endingRows = timed.length > 0 ? timed : tiedRows;

  /**
   * Returns the field's value, and throws if the rows differ in it after `normalize`. The longest spelling is
   * kept.
   */
  function pickAgreed<Field extends keyof Row>(
    field: Field,
    rows: readonly Row[] = tiedRows,
    normalize: (value: Row[Field]) => string = toLowerCaseJson,
  ): Row[Field] | undefined {
    const rowsWithField = rows.filter((row) => row[field] !== undefined);
    const [best] = sortedBy(
      rowsWithField,
      (row) => -JSON.stringify(row[field]).length,
      (row) => JSON.stringify(row[field]),
    );
    const other = best && rowsWithField.find((row) => normalize(row[field]) !== normalize(best[field]));
    if (other) throw conflictError([best, other], toSnakeCase(field), locateRow);
    return best?.[field];
  }
  // For some fields, null may only mean that the export did not say, so it contradicts nothing.
  const withValue = (field: keyof Row): Row[] => tiedRows.filter((row) => row[field] !== null);
  const withoutSpaces = (body: Row['body']): string => body?.replace(/\s+/g, '') ?? '';

  const reviewed = tiedRows.filter((row) => row.reviews !== undefined);
  const complete = reviewed.filter((row) => row.reviewsComplete);
  const authored = all.filter((row) => row.author);
  const withBody = tiedRows.some((row) => row.body !== undefined);
  // The size changes when the base branch moves, and issues can be linked, with no update to the pull request.
  const [largest] = sortedBy(
    tiedRows.filter((row) => row.linesAdded !== undefined),
    (row) => -(row.linesAdded ?? 0),
    (row) => -(row.linesRemoved ?? 0),
  );
  return {
    author: pickAgreed('author', authored.length > 0 ? authored : all),
    mergedAt: pickAgreed('mergedAt', endingRows) ?? null,
    closedAt: pickAgreed('closedAt', endingRows),
    isEndUndated: endingRows.some((row) => row.isEndUndated) || undefined,
    state: pickAgreed('state', endingRows),
    isDraft: pickAgreed('isDraft'),
    isLandedByBot: tiedRows.some((row) => row.isLandedByBot) || pickAgreed('isLandedByBot'),
    mergedBy: pickAgreed('mergedBy', endingRows),
    mergeCommit: pickAgreed('mergeCommit', endingRows),
    headCommit: pickAgreed('headCommit'),
    commitCount: pickAgreed('commitCount'),
    linesAdded: largest?.linesAdded,
    linesRemoved: largest?.linesRemoved,
    listedIssues: pickAgreed('listedIssues', tiedRows, () => ''),
    columns: mergeColumns(tiedRows, locateRow),
    baseBranch: pickAgreed('baseBranch', withValue('baseBranch')) ?? null,
    headBranch: pickAgreed('headBranch', withValue('headBranch')) ?? null,
    body: withBody ? (pickAgreed('body', withValue('body'), withoutSpaces) ?? null) : undefined,
    marks: pickAgreed('marks'),
    // Partial lists of reviews need not agree, so the longest is taken.
    reviews:
      complete.length > 0
        ? pickAgreed('reviews', complete, normalizeReviews)
        : pickAgreed('reviews', reviewed, () => ''),
    reviewsComplete: complete.length > 0 || tiedRows.every((row) => row.reviewsComplete),
    events: pickAgreed('events'),
  };
}

/**
 * Returns the most recently updated row, with the others as its `earlier` versions for the cutoff stage to
 * choose from. A row with no update time cannot be ordered, so it must agree with the latest.
 */
export function mergeRepeatedRows(rows: readonly Row[], locateRow: LocateRow): Row {
  const [firstRow] = rows;
  if (!firstRow) throw new Error('there are no rows to merge');
  if (rows.length === 1) return firstRow;
  const all = rows.flatMap(listVersions);
  const shared = findSharedFields(all, firstRow, locateRow);
  const latest = max(all, (row) => row.updatedAt) ?? null;
  const versions = groupedBy(all, (row) => row.updatedAt ?? latest).map(([updatedAt, tiedRows]): Row => {
    const fields = tiedRows.length === 1 && tiedRows[0] ? tiedRows[0] : mergeTiedRows(tiedRows, locateRow);
    return { ...fields, ...shared, updatedAt, earlier: undefined };
  });
  const last = versions.pop() ?? firstRow;
  // Only the latest version lists the input files.
  const earlier = versions.map((version) => ({ ...version, inputs: [] }));
  return earlier.length === 0 ? last : { ...last, earlier };
}
