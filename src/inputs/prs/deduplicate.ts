/**
 * Reduces the rows of all the exports to one row for each pull request. The result, and its order, do not
 * depend on the order of the rows or of the files.
 */
import { min, rollup } from 'd3-array';
import { formatIsoTime } from '../../base/calendar.js';
import { groupedBy, joinLists } from '../../base/order.js';
import type { Instant } from '../../base/time.js';
import { getRowKey, type ExportedPullRequest } from '../../model/prs/pull-request.js';
import { assignKeys } from './keyless.js';
import { mergeRepeatedRows, type LocateRow } from './merge-repeated-rows.js';
import { groupByRepositoryName } from './repository-names.js';
import { getNumberAndCreation, KEYLESS, toIdKey } from './rows/identity.js';

type Row = ExportedPullRequest;

/** Returns one repository's rows, one for each number. Exports are nearly sorted, so sorting is cheaper than a map. */
function mergeByNumber(unsorted: readonly Row[], locateRow: LocateRow): Row[] {
  const rows = unsorted.toSorted((a, b) => (a.number ?? 0) - (b.number ?? 0));
  if (rows.every((row, index) => row.number !== rows[index + 1]?.number)) return rows;
  const merged: Row[] = [];
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (end < rows.length && rows[end]?.number === rows[start]?.number) end++;
    merged.push(mergeRepeatedRows(rows.slice(start, end), locateRow));
  }
  return merged;
}

/**
 * Groups rows by repository. A row that names none joins the repository of a row with its number and creation
 * time.
 */
function groupByRepository(rows: readonly Row[]): (readonly Row[])[] {
  const groups = groupByRepositoryName(rows);
  const [unnamed = [], ...others] = groups;
  if (unnamed[0]?.repository || others.length === 0) return groups;
  const named = others.map((group) => [...group]);
  const groupsByRow = new Map(
    named.flatMap((group) => group.map((row) => [getNumberAndCreation(row), group])),
  );
  const unmatched: Row[] = [];
  for (const row of unnamed) (groupsByRow.get(getNumberAndCreation(row)) ?? unmatched).push(row);
  return [unmatched, ...named];
}

/**
 * Some forges count ids from 1 in each repository. So among rows that name no repository, the same id with
 * another creation time is another pull request, and gets a key of its own.
 */
function separateSharedIds(rows: readonly Row[]): Row[] {
  const isBareId = (row: Row): boolean => getRowKey(row).startsWith(toIdKey(null, ''));
  const findFirstCreation = (group: Row[]): Instant | undefined => min(group, (row) => row.createdAt);
  const firstCreations = rollup(rows.filter(isBareId), findFirstCreation, getRowKey);
  return rows.map((row) =>
    isBareId(row) && !row.undatedCreation && row.createdAt !== firstCreations.get(getRowKey(row))
      ? { ...row, unnumberedKey: `${getRowKey(row)}:${formatIsoTime(row.createdAt)}` }
      : row,
  );
}

export function deduplicateRows(rows: readonly Row[], locateRow: LocateRow): Row[] {
  const unnumbered = rows.filter(({ number }) => number === null);
  // An export can have a million rows, so copy the list only if some must be left out.
  const numbered = unnumbered.length === 0 ? rows : rows.filter(({ number }) => number !== null);
  const keyed = separateSharedIds(unnumbered.filter((row) => getRowKey(row) !== KEYLESS));
  const keyless = unnumbered.filter((row) => getRowKey(row) === KEYLESS);
  return joinLists([
    ...groupByRepository(numbered).map((group) => mergeByNumber(group, locateRow)),
    groupedBy(keyed, getRowKey).map(([, same]) => mergeRepeatedRows(same, locateRow)),
    assignKeys(keyless, locateRow),
  ]);
}
