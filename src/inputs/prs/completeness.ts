/**
 * Warns of signs that an export lacks some pull requests, such as having exactly 1,000 rows. None of these is
 * proof. An export that says outright that it is incomplete is refused by `incomplete.ts` instead.
 */
import { max, sum } from 'd3-array';
import { getMonth } from '../../base/calendar.js';
import { formatCount } from '../../base/readable.js';
import { hasStateAlone, type ExportedPullRequest } from '../../model/prs/pull-request.js';
import type { Inputs } from '../files/inputs.js';
import type { ExportFile } from './export-file.js';
import { KEYLESS } from './rows/identity.js';

type Row = ExportedPullRequest;

/**
 * The sizes at which exports get cut off: gh's default limit, one page of an API, and the cap on search
 * results.
 */
const CAPS = [30, 100, 1000];

function detectCappedCount(files: readonly ExportFile[], rows: readonly Row[]): string | undefined {
  if (CAPS.includes(rows.length)) return `it holds exactly ${rows.length} pull requests, a common limit`;
  const size = files[0]?.rows.length ?? 0;
  const isEveryFileFull = CAPS.includes(size) && files.every((file) => file.rows.length === size);
  return isEveryFileFull ? `each file holds exactly ${size} rows, a common limit` : undefined;
}

/**
 * Detects an export made by one search per month, each of which hit a cap. Months are in UTC, as in a forge's
 * search. One month may hold 30 by chance, so that cap must be hit twice.
 */
function detectCappedMonths(rows: readonly Row[], field: 'createdAt' | 'mergedAt'): string | undefined {
  const counts = new Map<string, number>();

  for (const { [field]: time } of rows) {
    if (time === null) continue;
    const month = getMonth(time, 'UTC');
    const count = (counts.get(month) ?? 0) + 1;
    if (count > Math.max(...CAPS)) return undefined;
    counts.set(month, count);
  }
  const most = max(counts.values()) ?? 0;
  const full = [...counts.keys()].filter((month) => counts.get(month) === most).sort();
  if (!CAPS.includes(most) || (most === 30 && full.length === 1)) return undefined;
  const verb = field === 'createdAt' ? 'created' : 'merged';
  return `exactly ${most} were ${verb} in ${full.join(', ')}, and no month has more`;
}

/**
 * Detects a missing stretch of pull requests in `rows`, which are sorted by number. Issues and discussions
 * use up numbers too, sometimes thousands in a day, so a gap counts only if it is 25 times the average in
 * both numbers and time.
 */
function detectGap(rows: readonly Row[]): string | undefined {
  const [first, last] = [rows[0], rows.at(-1)];
  if (rows.length < 30 || !first || !last?.number || first.repository !== last.repository) return undefined;
  const getNumber = (row: Row): number => row.number ?? 0;
  let [previous, from, to] = [first, first, first];
  for (const row of rows) {
    if (getNumber(row) - getNumber(previous) > getNumber(to) - getNumber(from)) [from, to] = [previous, row];
    previous = row;
  }
  const isWide = (position: (row: Row) => number): boolean => {
    const width = position(to) - position(from);
    return width > (25 * (position(last) - position(first) - width)) / (rows.length - 2);
  };
  const isGap = isWide(getNumber) && isWide((row) => row.createdAt);
  return isGap ? `it has nothing between #${from.number} and #${to.number}` : undefined;
}

function detectTruncation(files: readonly ExportFile[], rows: readonly Row[]): string | undefined {
  const pages = files.flatMap((file) => file.pages).filter((page) => !page.holdsPages);
  // If the export states a total, `checkComplete` has already judged it, and there is no need to guess.
  if (pages.some(({ total }) => total !== undefined) || rows.some((row) => row.isFromIncompleteExport))
    return undefined;
  if (pages.some(({ hasNext }) => hasNext === false)) return detectGap(rows);
  return (
    detectCappedCount(files, rows) ??
    detectCappedMonths(rows, 'createdAt') ??
    detectCappedMonths(rows, 'mergedAt') ??
    detectGap(rows)
  );
}

/**
 * Adds the warnings and notes about one export to the report. `rows` are the distinct pull requests in its
 * `files`.
 */
export function remarkOnCompleteness(
  inputs: Inputs,
  files: readonly ExportFile[],
  rows: readonly Row[],
): void {
  const path = files[0]?.source ?? '';
  const warn = (code: string, message: string): void =>
    inputs.remark({ code, level: 'warning', message, path });
  const note = (code: string, message: string): void => inputs.remark({ code, level: 'note', message, path });

  const sign = detectTruncation(files, rows);
  if (sign) warn('likely-truncated', `The export is probably cut short: ${sign}.`);
  if (rows.length > 1 && rows.every((row) => row.mergedAt !== null || row.state === 'merged')) {
    const message = `All ${rows.length} pull requests are merged. If the export left out the others, the created count and the rates are wrong.`;
    warn('merged-only', message);
  }
  if (rows.length > 1 && rows.every((row) => row.state === 'open')) {
    const message = `All ${rows.length} pull requests are open. Most forges list no others unless they are asked for every state.`;
    warn('open-only', message);
  }
  const undated = rows.filter(hasStateAlone).length;
  if (undated > 0) {
    const message = `The export has a state but not all the times for ${formatCount(undated, 'pull request')}. Figures that need those times are unknown.`;
    note('states-only', message);
  }
  const keyless = rows.filter((row) => row.number === null && row.unnumberedKey?.startsWith(KEYLESS)).length;
  if (keyless > 0) {
    const message = `Rows with no number, URL or id cannot be checked for repeats within a file, so each counts: ${keyless}.`;
    note('no-keys', message);
  }
  for (const what of new Set(files.flatMap(({ skipped }) => [...skipped.keys()]))) {
    const count = sum(files, ({ skipped }) => skipped.get(what));
    note('records-skipped', `Left out as not pull requests: ${what} (${count}).`);
  }
}
