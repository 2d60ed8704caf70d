/**
 * Reads the pull requests of `--prs`. It reads each file, refuses an incomplete export, gives each repository
 * one name, merges repeated rows, and warns of signs that rows are missing.
 */
import { invalid, type Place } from '../../base/errors.js';
import { appendTo, groupedBy, joinLists } from '../../base/order.js';
import type { Instant, Window } from '../../base/time.js';
import { getRowKey, type ExportedPullRequest } from '../../model/prs/pull-request.js';
import type { InputRef, Inputs } from '../files/inputs.js';
import { addListedReviews } from './add-reviews.js';
import { resolveAbsentFields } from './absent-fields.js';
import { remarkOnCompleteness } from './completeness.js';
import { deduplicateRows } from './deduplicate.js';
import { mayHoldData, readExportFile, type ExportFile } from './export-file.js';
import { checkComplete } from './incomplete.js';
import type { LocateRow } from './merge-repeated-rows.js';
import { unifyRepositoryNames } from './repository-names.js';
import { createAccountReader } from './rows/account.js';
import { unifySpellings } from './letter-case.js';

/**
 * Groups the files into exports, each of which should be complete. Files about the same single repository are
 * one export even if they were named separately, since they may be its pages, or its open and its closed pull
 * requests.
 */
function groupIntoExports(sources: readonly (readonly [string, ExportFile[]])[]): ExportFile[][] {
  if (sources.length < 2) return sources.map(([, files]) => files);
  const getSubject = ([source, files]: readonly [string, ExportFile[]]): string => {
    const name = files.find((file) => file.rows.length > 0)?.rows[0]?.repository?.toLowerCase();
    const isOneRepository = files.every(({ rows }) =>
      rows.every((row) => row.repository?.toLowerCase() === name),
    );
    return isOneRepository ? `repository ${name}` : `source ${source}`;
  };
  return groupedBy(sources, getSubject).map(([, group]) => group.flatMap(([, files]) => files));
}

/** A study's table often has its own column `agent`, and a figure by agents' marks would pass for one by that column. */
function warnOfUnreadColumns(files: readonly ExportFile[], fields: readonly string[], inputs: Inputs): void {
  for (const field of fields) {
    const path = files.find(({ unreadColumns }) => unreadColumns.has(field))?.path;
    if (path === undefined) continue;
    const message = `The key ${field} goes by accounts and agents' marks, not by the export's own column of that name. To use that column, write column.${field}, or in a config column: { ${field}: ... }.`;
    inputs.remark({ code: 'own-column-not-used', level: 'warning', message, path });
  }
}

/**
 * Refuses a row whose creation time is a placeholder, unless its other times show which side of each bound it
 * is on.
 */
function checkUndatedRows(rows: readonly ExportedPullRequest[], window: Window, locateRow: LocateRow): void {
  const isUncertain = (existedBy: Instant): boolean =>
    existedBy > (window.cutoff ?? Infinity) || existedBy >= (window.since ?? Infinity);
  const uncertain = rows.find((row) => row.undatedCreation === 'placeholder' && isUncertain(row.createdAt));
  if (!uncertain) return;
  throw invalid({
    code: 'missing-field',
    message: `the creation time of pull request ${getRowKey(uncertain)} is a placeholder, so it is not known whether it falls in the window`,
    remedy: 'Fill it in, or remove the row.',
    place: locateRow(uncertain),
  });
}

export interface ExportReadingOptions {
  /** Continue even if an export says that it is incomplete, and leave out rows that cannot be read. */
  readonly skipMissing?: boolean | undefined;
  readonly window?: Window;
  /** Files that list the reviews apart from their pull requests. */
  readonly reviews?: readonly InputRef[] | undefined;
  /** The user's own columns, or JSON keys, whose values each pull request should keep. */
  readonly wantedColumns?: readonly string[] | undefined;
  /** The fields in a `where` or `by` that recount works out itself, even if the export has a column of that name. */
  readonly derivedFields?: readonly string[] | undefined;
}

/**
 * Returns every pull request in the named files and folders once, whatever the order of the rows and files.
 */
export async function readPullRequests(
  inputs: Inputs,
  refs: readonly InputRef[],
  { skipMissing = false, window, wantedColumns = [], derivedFields = [], reviews }: ExportReadingOptions = {},
): Promise<ExportedPullRequest[]> {
  const logins = new Set<string>();
  const readAccount = createAccountReader(logins);
  const files: ExportFile[] = [];
  for (const file of await inputs.files('prs', refs, mayHoldData)) {
    files.push(await readExportFile(file, { readAccount, wantedColumns, derivedFields, skipMissing }));
  }
  warnOfUnreadColumns(files, derivedFields, inputs);
  const sources = groupedBy(files, (file) => file.source);
  for (const [, group] of sources) resolveAbsentFields(group, inputs);
  for (const { badRows, rows } of files) badRows.report(inputs, rows.length);

  const exports = groupIntoExports(sources);
  for (const group of exports) {
    const warning = checkComplete(group, skipMissing);
    if (warning) inputs.remark(warning);
  }

  const locateRow = (row: ExportedPullRequest): Place => {
    const file = files.find(({ path }) => path === row.inputs[0]);
    const candidates = file?.rows ?? [];
    // A row that was renamed or merged is a copy, so find its original by number and creation time.
    const original = candidates.includes(row)
      ? row
      : candidates.find(({ number, createdAt }) => number === row.number && createdAt === row.createdAt);
    return { path: file?.path ?? '', line: original && file?.lines[candidates.indexOf(original)] };
  };
  const exportedRows = joinLists(files.map((file) => file.rows));
  const distinct = deduplicateRows(unifyRepositoryNames(exportedRows, inputs), locateRow);
  const rows = unifySpellings(
    reviews?.length
      ? await addListedReviews(distinct, reviews, { inputs, files, readAccount, skipMissing })
      : distinct,
    logins,
  );
  if (window) checkUndatedRows(rows, window, locateRow);

  const exportsByPath = new Map(exports.flatMap((group) => group.map((file) => [file.path, group] as const)));
  const rowsByExport = new Map<ExportFile[] | undefined, ExportedPullRequest[]>();
  for (const row of exports.length === 1 ? [] : rows) {
    for (const group of new Set(row.inputs.map((path) => exportsByPath.get(path))))
      appendTo(rowsByExport, group, row);
  }
  for (const group of exports)
    remarkOnCompleteness(inputs, group, exports.length === 1 ? rows : (rowsByExport.get(group) ?? []));
  return rows;
}
