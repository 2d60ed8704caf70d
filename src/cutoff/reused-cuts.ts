/**
 * Lets the periods of a series share the pull requests that no longer change. One that stays open for a year is in each
 * week's snapshot, and cutting it 52 times would take longer than all the figures do.
 */
import { oncePerObject } from '../base/memoize.js';
import type { Instant } from '../base/time.js';
import type { ExportedPullRequest, PullRequest } from '../model/prs/pull-request.js';
import { pickRows } from './pull-request-index.js';

/** From this time on, every cutoff gives the same pull request. */
function getLastChange(row: ExportedPullRequest): Instant {
  const { createdAt, updatedAt, mergedAt, closedAt, reviews, events, earlier } = row;
  if (earlier) return Infinity;
  return Math.max(
    createdAt,
    updatedAt ?? 0,
    mergedAt ?? 0,
    closedAt ?? 0,
    reviews?.at(-1)?.at ?? 0,
    events?.at(-1)?.at ?? 0,
  );
}

const getStore = oncePerObject((rows: readonly ExportedPullRequest[]) => ({
  /** By a row's position: its latest cut, and the time from which that holds. It is infinite if the row changed later. */
  cuts: Array.from<PullRequest | undefined>({ length: rows.length }),
  validFrom: new Float64Array(rows.length).fill(Infinity),
  appCount: 0,
}));

/**
 * Returns the pull requests at these positions of an export. `cutRows` is given the rows that have no stored cut, and
 * must cut each by itself. `appCount` is the number of apps known by the cutoff, on which a cut's reviews depend.
 */
export function cutOrReuse(
  rows: readonly ExportedPullRequest[],
  positions: readonly number[],
  { cutoff, appCount }: { readonly cutoff: Instant; readonly appCount: number },
  cutRows: (rows: readonly ExportedPullRequest[]) => PullRequest[],
): PullRequest[] {
  const store = getStore(rows);
  const { cuts, validFrom } = store;
  if (store.appCount !== appCount) validFrom.fill(Infinity);
  store.appCount = appCount;
  const isStored = (position: number): boolean => (validFrom[position] ?? Infinity) <= cutoff;
  const missing = positions.filter((position) => !isStored(position));
  const missingRows = pickRows(rows, missing);
  const fresh = cutRows(missingRows);
  missingRows.forEach((row, index) => {
    const [position = 0, lastChange] = [missing[index], getLastChange(row)];
    cuts[position] = fresh[index];
    validFrom[position] = lastChange <= cutoff ? lastChange : Infinity;
  });
  return pickRows(cuts, positions);
}
