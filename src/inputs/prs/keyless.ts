/**
 * Handles rows that have no number, URL or id. Within one file, each such row counts as a pull request. If
 * two files turn out to export the same pull requests, those count once.
 */
import { millisecondsInHour } from 'date-fns/constants';
import { appendTo, groupedBy, sortedBy } from '../../base/order.js';
import type { Instant } from '../../base/time.js';
import type { ExportedPullRequest } from '../../model/prs/pull-request.js';
import { mergeRepeatedRows, type LocateRow } from './merge-repeated-rows.js';
import { KEYLESS } from './rows/identity.js';

type Row = ExportedPullRequest;

const getContent = (row: Row): string => JSON.stringify({ ...row, inputs: undefined });
const getPath = (row: Row): string => row.inputs[0] ?? '';

/** The repository, creation time and author, which stay the same in every export of a pull request. */
const getCreationDetails = ({ repository, createdAt, author }: Row): string =>
  JSON.stringify([repository, createdAt, author?.login]).toLowerCase();

/**
 * Maps each file to the first of the files that export the same pull requests. Two files do so if they hold
 * the same rows, or if two of their rows match in author and exact creation time. Times on a quarter of an
 * hour are ignored, since they may be dates without a time, which match by chance.
 */
function findRepeatedFiles(rows: readonly Row[]): Map<string, string> {
  const files = groupedBy(rows, getPath);
  const firstFiles = new Map(files.map(([path]) => [path, path]));
  if (files.length < 2) return firstFiles;
  const join = (paths: readonly string[]): void => {
    const joined = new Set(paths.map((path) => firstFiles.get(path) ?? path));
    const [first = ''] = sortedBy(joined, (path) => path);
    for (const [path, fileRows] of firstFiles) if (joined.has(fileRows)) firstFiles.set(path, first);
  };
  for (const [, copies] of groupedBy(files, ([, fileRows]) => fileRows.map(getContent).sort().join('\n')))
    if (copies.length > 1) join(copies.map(([path]) => path));

  const sharedTimes = new Map<string, Instant[]>();
  const exactlyTimed = rows.filter(({ createdAt }) => createdAt % (millisecondsInHour / 4) !== 0);
  for (const [, matching] of groupedBy(exactlyTimed, getCreationDetails)) {
    const paths = [...new Set(matching.map(getPath))].sort();
    if (paths.length > 1) appendTo(sharedTimes, paths.join('\0'), matching[0]?.createdAt ?? 0);
  }
  for (const [paths, times] of sharedTimes) if (new Set(times).size > 1) join(paths.split('\0'));
  return firstFiles;
}

/**
 * Merges rows that have the same creation details. The first such row of each file is one pull request, and
 * so on.
 */
function mergeAcrossFiles(matching: readonly Row[], locateRow: LocateRow): Row[] {
  const byPosition = new Map<number, Row[]>();
  for (const [, fileRows] of groupedBy(matching, getPath))
    sortedBy(fileRows, getContent).forEach((row, position) => appendTo(byPosition, position, row));
  return [...byPosition.values()].map((same) => mergeRepeatedRows(same, locateRow));
}
function dropRepeats(rows: readonly Row[], locateRow: LocateRow): readonly Row[] {
  const firstFiles = findRepeatedFiles(rows);
  if ([...firstFiles].every(([path, first]) => path === first)) return rows;
  return groupedBy(rows, (row) => `${firstFiles.get(getPath(row))}\0${getCreationDetails(row)}`).flatMap(
    ([, matching]) => mergeAcrossFiles(matching, locateRow),
  );
}

/**
 * Gives each pull request a key made from its creation time, which does not depend on the order of rows or
 * files.
 */
export function assignKeys(rows: readonly Row[], locateRow: LocateRow): Row[] {
  return groupedBy(dropRepeats(rows, locateRow), (row) => row.createdAt).flatMap(([createdAt, group]) =>
    sortedBy(
      group,
      (row) => row.author?.login ?? null,
      (row) => row.mergedAt,
      getContent,
    ).map((row, index) => ({
      ...row,
      unnumberedKey: `${KEYLESS}${new Date(createdAt).toISOString()}:${index + 1}`,
    })),
  );
}
