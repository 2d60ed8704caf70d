/**
 * Indexes an export by time. A series cuts one export many times, and with this it visits in each period only the
 * pull requests that were open then.
 */
import { range } from 'd3-array';
import { oncePerObject } from '../base/memoize.js';
import type { Instant, Window } from '../base/time.js';
import type { ExportedPullRequest } from '../model/prs/pull-request.js';

/** For each row of an export, in its order: when it was created and merged, and the last time that it can be open. */
interface PullRequestTimes {
  readonly createdAt: Float64Array;
  /** Minus infinity if it was never merged. */
  readonly mergedAt: Float64Array;
  readonly openUntil: Float64Array;
  /** The first creation in each block of rows. Exports are mostly in time order, so whole blocks can be skipped. */
  readonly earliestInBlock: readonly number[];
}

const BLOCK_SIZE = 1024;

/** It may be later than the true time, and is infinite wherever only the cut itself can tell. */
function getOpenUntil({
  createdAt,
  mergedAt,
  closedAt,
  state,
  events,
  earlier,
}: ExportedPullRequest): Instant {
  if (mergedAt !== null && !earlier) return Math.max(createdAt, mergedAt);
  const isPlainClosing = !earlier && state !== 'open' && !events?.some(({ kind }) => kind === 'reopened');
  return isPlainClosing && typeof closedAt === 'number'
    ? Math.max(createdAt, closedAt, events?.at(-1)?.at ?? closedAt)
    : Infinity;
}

const indexTimes = oncePerObject((rows: readonly ExportedPullRequest[]): PullRequestTimes => {
  const createList = (): Float64Array => new Float64Array(rows.length);
  const times = { createdAt: createList(), mergedAt: createList(), openUntil: createList() };
  rows.forEach((row, index) => {
    times.createdAt[index] = row.createdAt;
    times.mergedAt[index] = row.mergedAt ?? -Infinity;
    times.openUntil[index] = getOpenUntil(row);
  });
  const earliestInBlock = range(0, rows.length, BLOCK_SIZE).map((start) =>
    Math.min(...times.createdAt.subarray(start, start + BLOCK_SIZE)),
  );
  return { ...times, earliestInBlock };
});

/** The rows that were created by the cutoff, in three lists, and the counts of what came after it. */
export interface SelectedRows {
  /** The positions of those that were created before the window, and may still have been open during it. */
  readonly older: readonly number[];
  /** The positions of those that were created in the window. */
  readonly begun: readonly number[];
  /** Lists the others, which had certainly ended before it. */
  readonly listEnded: () => ExportedPullRequest[];
  readonly createdLater: number;
  readonly mergedLater: number;
}

function listEndedBefore(rows: readonly ExportedPullRequest[], since: Instant): ExportedPullRequest[] {
  const { openUntil } = indexTimes(rows);
  return rows.filter((_row, index) => (openUntil[index] ?? 0) < since);
}

/** The loop runs for each row in each period. It is kept free of closures, which make it several times slower. */
function scanRows(
  rows: readonly ExportedPullRequest[],
  since: Instant,
  cutoff: Instant,
): Omit<SelectedRows, 'listEnded'> {
  const { createdAt, mergedAt, openUntil, earliestInBlock } = indexTimes(rows);
  const [older, begun]: [number[], number[]] = [[], []];
  let created = 0;
  let mergedLater = 0;
  for (let start = 0; start < rows.length; start += BLOCK_SIZE) {
    if ((earliestInBlock[start / BLOCK_SIZE] ?? 0) > cutoff) continue;
    const end = Math.min(start + BLOCK_SIZE, rows.length);
    for (let index = start; index < end; index++) {
      if ((createdAt[index] ?? 0) > cutoff) continue;
      created += 1;
      if ((openUntil[index] ?? 0) < since) continue;
      if ((createdAt[index] ?? 0) < since) older.push(index);
      else begun.push(index);
      if ((mergedAt[index] ?? 0) > cutoff) mergedLater += 1;
    }
  }
  return { older, begun, createdLater: rows.length - created, mergedLater };
}

export function selectRows(
  rows: readonly ExportedPullRequest[],
  { since, cutoff }: Omit<Window, 'tz'>,
): SelectedRows {
  const listEnded = (): ExportedPullRequest[] => (since === null ? [] : listEndedBefore(rows, since));
  return { ...scanRows(rows, since ?? -Infinity, cutoff ?? Infinity), listEnded };
}

export function pickRows<Row>(rows: readonly (Row | undefined)[], positions: readonly number[]): Row[] {
  return positions.map((position) => {
    const row = rows[position];
    if (row === undefined) throw new Error(`there is no row at ${position}`);
    return row;
  });
}
