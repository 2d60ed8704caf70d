/**
 * Reads the rows of one file of a pull-request export. Each record is offered to the formats in
 * `formats/table.ts` in turn, and the first that recognizes it reads it.
 */
import { invalid } from '../../base/errors.js';
import { getRowKey, type ExportedPullRequest } from '../../model/prs/pull-request.js';
import { quote } from '../files/cell-values.js';
import type { FolderFilter } from '../files/expand.js';
import { cacheByKeys, isFields, normalizeName, toFieldNames } from '../files/field-names.js';
import type { ListedFile } from '../files/inputs.js';
import type { VisitRecord } from '../files/json-records.js';
import { trackBadRows, type BadRows } from './bad-rows.js';
import type { ExportReader, Page, Paging, RowContext } from './formats/format.js';
import { EXPORT_FORMATS, PARTICULAR_FORMATS } from './formats/table.js';
import { EXPORT_REMEDY, missingTimeError } from './missing-times.js';
import type { ReadAccount } from './rows/account.js';
import { KEYLESS } from './rows/identity.js';
import {
  createClosedStateTracker,
  findStatedOutcome,
  getMergeTimeCell,
  isTextWithoutDigits,
  type StatedOutcome,
} from './rows/outcome.js';
import { createColumnReader } from './rows/own-columns.js';
import { createRawRowReader, ROW_FIELDS, type RawRow } from './rows/raw-row.js';
import { createRowParser } from './rows/row.js';
import { createValueReaders } from './rows/values.js';

/** Spark and pyarrow write these beside the parts of a data set. They hold no rows. */
const DATA_SET_MARKERS = /(?:^|\/)_(?:SUCCESS|(?:common_)?metadata|(?:started|committed)_\d+)$/;

/**
 * The files in a folder that are clearly not exports. Every other file is read, since skipping a page would
 * lose rows.
 */
const NOT_DATA =
  /(?:^|\/)(?:\.[^/]*(?:\/.*)?|(?:readme|licen[cs]e|notice|makefile|sha\d*sums)(?:\.txt)?)$|\.(?:md|rst|html?|pdf|png|jpe?g|gif|svg|sh|ps1|py|ipynb|[cm]?[jt]s|ya?ml|toml|graphql|log|sha256)$/i;

export const mayHoldData: FolderFilter = (path) => !NOT_DATA.test(path) && !DATA_SET_MARKERS.test(path);

export interface ExportFile {
  readonly path: string;
  /** The file or folder that the user named. */
  readonly source: string;
  rows: ExportedPullRequest[];
  /** The line on which each row starts. */
  lines: number[];
  hasMergeTimes: boolean;
  /** What the rows that have no merge-time field say became of them. */
  readonly statedOutcomes: Set<StatedOutcome>;
  /** The state of each such row that does not say, by the row's index. */
  readonly unknownStates: Map<number, unknown>;
  /** Those of `derivedFields` that the file has a column for. */
  readonly unreadColumns: Set<string>;
  readonly badRows: BadRows;
  readonly pages: Page[];
  /** How many records were not pull requests, by what they were. */
  readonly skipped: Map<string, number>;
}

export interface FileReadingOptions {
  readonly readAccount: ReadAccount;
  /** The user's own columns, or JSON keys, whose values each pull request should keep. */
  readonly wantedColumns: readonly string[];
  /** The fields in a `where` or `by` that recount works out itself. */
  readonly derivedFields: readonly string[];
  readonly skipMissing: boolean;
}

const isParticularFormat = (keys: readonly string[]): boolean =>
  PARTICULAR_FORMATS.some((format) => format.matchesKeys(new Set(keys)));

/** Refuses a table that cannot show what was merged, even if it has no rows. */
function checkHeader(file: ListedFile, names: readonly string[], line: number): void {
  const found = file.matchKeys(names, ROW_FIELDS);
  const place = { path: file.path, line };
  const hasStates = found.has('state') || found.has('merged');
  if (!found.has('created_at') && (found.has('merged_at') || !hasStates))
    throw missingTimeError('created_at', place, names);
  if (!found.has('merged_at') && !hasStates) throw missingTimeError('merged_at', place, names);
}

/** Refuses a row with no creation time, unless the whole file has only states and no times. */
function checkCreationTimes({ path, rows, lines, hasMergeTimes }: ExportFile): void {
  const index = rows.findIndex((row) => row.undatedCreation === 'not-exported' && !row.isRedacted);
  if (index >= 0 && (hasMergeTimes || rows.some((row) => !row.undatedCreation)))
    throw missingTimeError('created_at', { path, line: lines[index] });
}

export async function readExportFile(
  file: ListedFile,
  { readAccount, wantedColumns, derivedFields, skipMissing }: FileReadingOptions,
): Promise<ExportFile> {
  const { path, source } = file;
  const result: ExportFile = {
    path,
    source,
    rows: [],
    lines: [],
    hasMergeTimes: false,
    statedOutcomes: new Set(),
    unknownStates: new Map(),
    unreadColumns: new Set(),
    badRows: trackBadRows(path, skipMissing),
    pages: [],
    skipped: new Map(),
  };
  let line = 1;
  const values = createValueReaders(file, readAccount, () => line);
  const toRow = createRowParser(path, values);
  const noteUnreadColumns = (keys: readonly string[]): void => {
    for (const name of keys.map(normalizeName))
      if (derivedFields.includes(name)) result.unreadColumns.add(name);
  };
  const getLayout = cacheByKeys((keys) => {
    noteUnreadColumns(keys);
    return {
      toRawRow: createRawRowReader(
        keys,
        file.matchKeys(keys, ROW_FIELDS),
        wantedColumns.length > 0 ? createColumnReader(file, keys, wantedColumns) : undefined,
      ),
      formats: EXPORT_FORMATS.filter((format) => format.matchesKeys(new Set(keys))),
    };
  });
  const closedStates = createClosedStateTracker();
  // A page that states a total keeps the keys listed on it, so that `incomplete.ts` can compare the two.
  const countOnPage = (key: unknown, { page }: RowContext): void => {
    if (page?.total !== undefined) page.listed.push(key);
  };
  const noteStatedOutcome = (raw: RawRow): void => {
    const outcome = findStatedOutcome(raw);
    result.statedOutcomes.add(outcome);
    if (outcome === 'unknown') result.unknownStates.set(result.rows.length - 1, raw.state ?? raw.merged);
  };
  // In a row with no times, a word in the column `merged` was meant as yes or no, so the error should name that word.
  const checkMergedFlag = ({ merged, merged_at }: RawRow): void => {
    if (merged_at === undefined && isTextWithoutDigits(merged)) values.yesNo('merged', merged);
  };
  let lastPaging: Paging | undefined;

  const reader: ExportReader = {
    toRawRow: (record) => getLayout(record).toRawRow(record),
    openPage(paging, outer) {
      if (outer.page) outer.page.holdsPages = true;
      // Assume that a page continues the repository of the page before it, until one of its rows shows
      // otherwise.
      const previous = result.pages.findLast(({ holdsPages }) => !holdsPages)?.repository ?? '';
      const repository = outer.isOneRepository ? (outer.repository?.toLowerCase() ?? previous) : '';
      const page = { ...paging, path, repository, holdsPages: false, listed: [] };
      result.pages.push(page);
      return { ...outer, page };
    },
    setLastPage: (paging) => void (lastPaging = paging),
    getPlace: () => ({ path, line }),
    skip(what, context) {
      result.skipped.set(what, (result.skipped.get(what) ?? 0) + 1);
      countOnPage(Symbol(what), context);
    },
    add(raw, context) {
      let row: ExportedPullRequest;
      try {
        row = toRow(raw, context.repository);
      } catch (error) {
        result.badRows.add(error);
        return countOnPage(Symbol('bad row'), context);
      }
      if (!context.isRest) closedStates.addRow(raw, result.rows.length);
      result.rows.push(row);
      result.lines.push(line);
      if (getMergeTimeCell(raw) !== undefined) result.hasMergeTimes = true;
      else noteStatedOutcome(raw);
      if (context.page && context.isOneRepository)
        context.page.repository = row.repository?.toLowerCase() ?? '';
      if (context.page) countOnPage(row.unnumberedKey === KEYLESS ? row : getRowKey(row), context);
    },
    read(value, context) {
      if (Array.isArray(value)) return value.forEach((element) => reader.read(element, context));
      if (isFields(value)) {
        for (const format of getLayout(value).formats) if (format.read(value, reader, context)) return;
        checkMergedFlag(reader.toRawRow(value));
        if (Object.keys(value).length > 0)
          throw missingTimeError('created_at', { path, line }, Object.keys(value));
      } else if (value !== null) {
        const message = `${quote(value)} is not a pull request`;
        throw invalid({ code: 'not-pull-requests', message, remedy: EXPORT_REMEDY, place: { path, line } });
      }
      // GraphQL writes null for an item that the token may not see, and {} for a search result of another
      // type.
      reader.skip('empty entries', context);
    },
  };

  const topLevel: RowContext = { repository: null, isOneRepository: false, page: undefined };
  const visit: VisitRecord = (value, at) => {
    line = at;
    reader.read(value, topLevel);
  };
  const onHeader = (names: readonly string[], at: number): void => {
    if (!isParticularFormat(names)) checkHeader(file, names, at);
  };
  const selectColumns = (names: readonly string[]): readonly string[] => {
    noteUnreadColumns(names);
    if (isParticularFormat(names)) return names;
    // A wanted name such as `user.type` may be a path into a nested column.
    const wanted = toFieldNames(wantedColumns.flatMap((name) => [name, name.split('.')[0] ?? name]));
    return [ROW_FIELDS, wanted].flatMap((fields) => [...file.matchKeys(names, fields).values()]);
  };
  const form = await file.records(visit, {
    fields: ROW_FIELDS,
    keepKeys: true,
    onHeader,
    selectColumns,
    onBadRow: result.badRows.add,
  });
  if (form === 'empty') {
    const message = 'the file is empty, so the command that exported it may have failed';
    throw invalid({ code: 'empty-input', message, remedy: EXPORT_REMEDY, place: { path, line } });
  }
  if (lastPaging) reader.openPage(lastPaging, topLevel);
  checkCreationTimes(result);
  closedStates.correctRows(result.rows);
  return result;
}
