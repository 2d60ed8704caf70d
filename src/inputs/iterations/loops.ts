/** Sorts rows into loops, and each loop by its numbers, so that the order of rows cannot show. */
import { isDeepStrictEqual } from 'node:util';
import { invalid } from '../../model/errors.js';
import type { Iteration, RecordedLoop } from '../../model/iteration.js';
import { groupedBy, sortedBy } from '../../model/order.js';
import type { LogRow } from './format.js';

export interface PlacedRow extends LogRow {
  readonly path: string;
}

/** Rows may share a number where each is about something else, as the units of one round are. */
const subjectOf = ({ number, round, unit, found, claims, finders }: Iteration): string =>
  JSON.stringify([number, round, unit, found, claims, finders]);

function distinct(rows: readonly PlacedRow[]): PlacedRow[] {
  const seen = new Map<string, PlacedRow>();
  for (const row of rows) {
    const subject = subjectOf(row.iteration);
    const first = seen.get(subject) ?? row;
    seen.set(subject, first);
    if (isDeepStrictEqual(first.iteration, row.iteration)) continue;
    throw invalid({
      code: 'duplicate-iteration',
      message: `iteration ${row.iteration.number} is also at ${first.path}:${first.line}, with other values`,
      remedy:
        'Renumber one. If the loop was started again, give each run its own file, or its own name in a loop field.',
      place: { path: row.path, line: row.line },
    });
  }
  return [...seen.values()];
}

/** Files whose numbers follow on from each other are one log, carried on in a new file. */
function isOneLog(files: readonly (readonly PlacedRow[])[]): boolean {
  const spans = sortedBy(
    files.map((rows) => Float64Array.from(rows, ({ iteration }) => iteration.number).sort()),
    (numbers) => numbers[0] ?? 0,
  );
  return spans.every((numbers, index) => index === 0 || (numbers[0] ?? 0) > (spans[index - 1]?.at(-1) ?? 0));
}

export function loopsOf(files: readonly (readonly PlacedRow[])[]): RecordedLoop[] {
  const unnamed = files
    .map((rows) => rows.filter(({ loop }) => loop === undefined))
    .filter((rows) => rows.length > 0);
  const isJoined = isOneLog(unnamed);
  const keyOf = ({ loop, path, segment }: PlacedRow): string =>
    JSON.stringify([loop, loop === undefined && (!isJoined || segment !== undefined) ? path : null, segment]);
  return groupedBy(files.flat(), keyOf).flatMap(([, group]) => {
    // Numbers may start again in each round.
    const hasRounds = group.every(({ iteration }) => /^\d+$/.test(iteration.round ?? ''));
    const rows = sortedBy(
      distinct(group),
      ({ iteration }) => (hasRounds ? Number(iteration.round) : 0),
      ({ iteration }) => iteration.number,
      ({ iteration }) => iteration.at ?? null,
      ({ iteration }) => subjectOf(iteration),
    );
    return rows.slice(0, 1).map(({ loop, path, segment, isForeign = false }) => ({
      name: loop ?? (segment ? `segment ${segment}` : null),
      path,
      isForeign,
      segment,
      pattern: rows.find(({ pattern }) => pattern)?.pattern,
      direction: rows.find(({ direction }) => direction)?.direction,
      iterations: rows.map(({ iteration }) => iteration),
    }));
  });
}
