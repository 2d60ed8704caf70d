/**
 * Decides what it means that a row lacks a field: it is empty, or it was never exported. Some programs omit null
 * values, so a field counts as exported if any row has it.
 */
import { fieldError } from '../files/cell-values.js';
import type { Inputs } from '../files/inputs.js';
import type { ExportFile } from './export-file.js';
import { missingTimeError, unclearStatesError } from './missing-times.js';
import { UNKNOWN_STATE } from './rows/outcome.js';

/**
 * Whether the files' states can stand in for merge times. GitHub calls merged pull requests `closed` too, so that word
 * means "not merged" only where other rows say `merged`. States of which none is merged are not trusted either, since
 * most forges list only open pull requests by default.
 */
function hasTellingStates(files: readonly ExportFile[]): boolean {
  const stated = new Set(files.flatMap(({ statedOutcomes }) => [...statedOutcomes]));
  return stated.has('merged') || (stated.has('flagged-merged') && !stated.has('closed'));
}

/** Marks the rows of a file that has states and no merge times. A row whose state is not known is a bad row. */
function useStatesAlone(file: ExportFile): void {
  const { path, unknownStates } = file;
  for (const [index, state] of unknownStates)
    file.badRows.add(fieldError({ path, line: file.lines[index] }, 'state', state ?? '', UNKNOWN_STATE));
  const isKept = (_: unknown, index: number): boolean => !unknownStates.has(index);
  file.lines = file.lines.filter(isKept);
  file.rows = file.rows.filter(isKept).map((row) => {
    if (row.state === undefined) return row;
    const isEndUndated = row.state === 'merged' || (row.state === 'closed' && row.closedAt === undefined);
    return { ...row, closedAt: row.closedAt ?? null, isEndUndated: isEndUndated || undefined };
  });
}

/**
 * Drops a file's sizes if they cannot be trusted. Tools that do not fetch sizes write 0 for every pull request. And one
 * size that cannot be read would shift their median, but is no reason to refuse the other figures.
 */
function dropUnsoundSizes(file: ExportFile, inputs: Inputs): void {
  const { path, rows, lines } = file;
  const unreadable = rows.findIndex((row) => Number.isNaN(row.linesAdded) || Number.isNaN(row.linesRemoved));
  if (unreadable >= 0) {
    const message = `The lines added or removed on line ${lines[unreadable]} are not a whole number, so no size is taken from this file.`;
    inputs.remark({ code: 'sizes-unreadable', level: 'warning', message, path });
  }
  const areAllZero = rows.length > 1 && rows.every((row) => row.linesAdded === 0 && row.linesRemoved === 0);
  if (unreadable >= 0 || areAllZero)
    file.rows = rows.map((row) => ({ ...row, linesAdded: undefined, linesRemoved: undefined }));
}

/** Lists the user's own columns that any row of these files has. */
function listOwnColumns(files: readonly ExportFile[]): string[] {
  const headers = new Set<string>();
  for (const { rows } of files)
    for (const { columns = {} } of rows.filter((row) => row.columns))
      for (const header of Object.keys(columns)) headers.add(header);
  return [...headers];
}

/** Gives each row an empty cell in those of these columns that it lacks. */
function fillOwnColumns({ rows }: ExportFile, headers: readonly string[]): void {
  if (headers.length === 0) return;
  const empty = Object.fromEntries(headers.map((header) => [header, null]));
  rows.forEach((row, index) => {
    if (headers.some((header) => !Object.hasOwn(row.columns ?? {}, header)))
      rows[index] = { ...row, columns: { ...empty, ...row.columns } };
  });
}

/** `files` are those of one file or folder that the user named. Throws if they cannot show what was merged. */
export function resolveAbsentFields(files: readonly ExportFile[], inputs: Inputs): void {
  const hasMergeTimes = files.some((file) => file.hasMergeTimes);
  const hasCloseTimes = files.some(({ rows }) => rows.some((row) => row.closedAt !== undefined));
  const hasAuthors = ({ rows }: ExportFile): boolean => rows.some((row) => row.author !== undefined);
  const anyHasAuthors = files.some(hasAuthors);
  const lackingMergeTimes = files.filter(({ rows, statedOutcomes, ...file }) => {
    if (file.hasMergeTimes || rows.length === 0) return false;
    const mayHaveMerges = [...statedOutcomes].some((outcome) => outcome !== 'unmerged');
    return (
      !hasMergeTimes || (mayHaveMerges && rows.length > 1) || rows[0]?.undatedCreation === 'not-exported'
    );
  });
  const [first] = lackingMergeTimes;
  if (first && !hasTellingStates(lackingMergeTimes))
    throw unclearStatesError({ path: first.path }, [...first.unknownStates.values()]);
  lackingMergeTimes.forEach(useStatesAlone);

  const allColumns = listOwnColumns(files);
  for (const file of files) {
    dropUnsoundSizes(file, inputs);
    fillOwnColumns(file, file.rows.length > 1 ? listOwnColumns([file]) : allColumns);
    const { rows } = file;
    const leavesOutDeletedAuthors = rows.length > 1 ? hasAuthors(file) : anyHasAuthors;
    rows.forEach((row, index) => {
      const closedAt =
        hasCloseTimes && row.undatedCreation !== 'not-exported' ? (row.closedAt ?? null) : row.closedAt;
      const author = leavesOutDeletedAuthors ? (row.author ?? null) : undefined;
      if (closedAt !== row.closedAt || author !== row.author) rows[index] = { ...row, closedAt, author };
    });
  }
  // A list of nothing but issues must not be mistaken for a repository with no pull requests.
  const issues = files.find((file) => file.skipped.has('issues'));
  if (issues && !hasMergeTimes && !first) throw missingTimeError('merged_at', { path: issues.source });
}
