/**
 * Parses the times in records and in options to instants. A time that could mean two instants is refused, and
 * the host's zone and locale are never used.
 */
import { millisecondsInDay, millisecondsInHour, millisecondsInMinute } from 'date-fns/constants';
import { getZoneOffset, MAX_OFFSET_MS } from './calendar.js';
import { invalid, tryOrUndefined } from './errors.js';
import { memoize } from './memoize.js';
import { splitTimeText, type DateOrder, type DateParts, type TimeParts } from './time-spellings.js';
import type { Instant } from './time.js';

/** Why a value cannot be read. `message` is the rest of a sentence about it, such as "is not a number". */
export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly remedy: string;
}

/** What must be known about a file to read the times in it. */
export interface TimeConventions {
  /** The zone for times that state none. With null, such times are refused. */
  readonly tz: string | null;
  readonly dateOrder: DateOrder | undefined;
  /** Set for a workbook: the day from which it counts dates. A date whose cell has lost its format is such a count. */
  readonly dayZero?: Instant | undefined;
}

const EXAMPLE = 'Write it like 2026-07-14T18:29:00+09:00.';
const createProblem = (code: string, message: string, remedy = EXAMPLE): Problem => ({
  code,
  message,
  remedy,
});
const NOT_A_TIME = createProblem('invalid-time', 'is not a date or time');
const IMPOSSIBLE = createProblem('invalid-time', 'is not a date and time that exists');
const AMBIGUOUS_ORDER = createProblem(
  'ambiguous-date',
  'could have the day or the month first, and no other date in the file settles it',
  'Say which with --date-order dmy|mdy.',
);
const PLACEHOLDER = createProblem('invalid-time', 'is a placeholder that stands for no date');

/**
 * Hours east of UTC for each abbreviation. Those with several common meanings (IST, CST, BST, AST) are left
 * out.
 */
const ABBREVIATIONS: Readonly<Record<string, number>> = {
  Z: 0,
  UT: 0,
  UTC: 0,
  GMT: 0,
  WET: 0,
  WEST: 1,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  MSK: 3,
  HKT: 8,
  SGT: 8,
  AWST: 8,
  JST: 9,
  KST: 9,
  AEST: 10,
  AEDT: 11,
  NZST: 12,
  NZDT: 13,
  EDT: -4,
  EST: -5,
  MDT: -6,
  MST: -7,
  PDT: -7,
  PST: -8,
};
/** An offset from UTC. JavaScript, Go and Java print the zone's name after it, which is ignored. */
const OFFSET = /^(?:GMT|UTC)? ?([-+−])(\d\d?)(?::?([0-5]\d))?(?: ?\(.*\)|\[.*\]| [a-z]{3,5})?$/i;

/** The words in IANA zone names that are not simply a capital followed by lower case. */
const IRREGULAR_WORDS =
  'of es au US UTC UCT GMT GB NZ CHAT SU IN ACT LHI NSW McMurdo DumontDUrville ComodRivadavia DeNoronha EasterIsland BajaNorte BajaSur'.split(
    ' ',
  );

/**
 * Returns a zone's name in its usual letter case, or null if there is no such zone. The case is restored here
 * and not by `Intl`, because runtimes disagree on which alias of a zone is the canonical one.
 */
function findZoneName(name: string): string | null {
  const recased = name.trim().replace(/[a-z0-9]+/gi, (word) => {
    const irregular = IRREGULAR_WORDS.find((known) => known.toLowerCase() === word.toLowerCase());
    if (irregular !== undefined) return irregular;
    return /\d/.test(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
  });
  if (recased === 'UTC' || recased === 'GMT') return recased;
  // Some runtimes also accept offsets and three-letter names as zones, each with its own meaning. Refuse
  // those.
  if (!/^[A-Z][-+\w/]{3,}$/.test(recased)) return null;
  return tryOrUndefined(() => new Intl.DateTimeFormat('en-US', { timeZone: recased })) ? recased : null;
}

/** Returns the zone's IANA name in its usual letter case, or throws if there is no such zone. */
export function checkZone(tz: string): string {
  const zone = findZoneName(tz);
  if (zone !== null) return zone;
  throw invalid({
    code: 'unknown-zone',
    message: `${JSON.stringify(tz)} is not a time zone`,
    remedy: 'Give an IANA name, such as UTC, Asia/Tokyo or America/New_York.',
  });
}

/** Midnight UTC on the date, or NaN if the calendar has no such day. Years before 1900 are not accepted. */
function getMidnight({ year, month, day }: DateParts): number {
  const midnight = new Date(Date.UTC(year, month - 1, day));
  // A day or a month that does not exist spills over into the next.
  const exists = midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === day;
  return year >= 1900 && exists ? midnight.getTime() : NaN;
}

/**
 * A zone's offset at the start of a UTC day. Looking one up is slow, and many records fall on the same day.
 */
const getDailyOffsets = memoize((tz: string) =>
  memoize((day: number) => getZoneOffset(tz, day * millisecondsInDay)),
);

function formatOffset(offset: number): string {
  return (offset < 0 ? '-' : '+') + new Date(Math.abs(offset)).toISOString().slice(11, 16);
}

/**
 * Finds the instant at which a zone's clocks show a time, which `wallTime` gives as if it were UTC. When the
 * clocks change, a time can be skipped or shown twice. Both are refused, where a date library would silently
 * pick an instant.
 */
function resolveWallTime(tz: string, wallTime: number, isStartOfDay: boolean): Instant | Problem {
  const day = Math.floor(wallTime / millisecondsInDay);
  const getOffsetOnDay = getDailyOffsets(tz);
  const [before, after] = [getOffsetOnDay(day - 1), getOffsetOnDay(day + 2)];
  if (before === after) return wallTime - before;
  const [first, second] = [before, after].filter((offset) => getZoneOffset(tz, wallTime - offset) === offset);
  // A date alone is never refused. If its midnight was skipped, the day starts when the clocks changed.
  if (isStartOfDay || (first !== undefined && second === undefined)) return wallTime - (first ?? before);
  const remedy = `Add the offset that you mean: ${formatOffset(before)} or ${formatOffset(after)}.`;
  return first === undefined
    ? createProblem('invalid-time', `does not exist in ${tz}, where the clocks went forward`, remedy)
    : createProblem('ambiguous-time', `occurs twice in ${tz}, where the clocks went back`, remedy);
}

/** Converts the parts of a time to an instant. `tz` is used only if the text states no zone of its own. */
function toInstant(parts: TimeParts, tz: string | null, daysLater: number): Instant | Problem {
  const { zone, clock } = parts;
  const wallTime = getMidnight(parts) + daysLater * millisecondsInDay + (clock ?? 0);
  if (Number.isNaN(wallTime)) return IMPOSSIBLE;
  if (zone === '') {
    return tz === null
      ? createProblem('ambiguous-time', 'has no zone')
      : resolveWallTime(tz, wallTime, clock === null);
  }
  const hours = ABBREVIATIONS[zone.toUpperCase().replace(/^\((.*)\)$/, '$1')];
  if (hours !== undefined) return wallTime - hours * millisecondsInHour;
  const offset = OFFSET.exec(zone);
  if (offset) {
    const size = Number(offset[2]) * millisecondsInHour + Number(offset[3] ?? 0) * millisecondsInMinute;
    return size > MAX_OFFSET_MS ? IMPOSSIBLE : wallTime - (offset[1] === '+' ? size : -size);
  }
  if (/^[a-z]{2,5}$/i.test(zone)) {
    const message = `has the zone ${zone}, which is unknown or has several meanings`;
    return createProblem(
      'ambiguous-time',
      message,
      'Write an offset, such as +05:30, or a name like Asia/Kolkata.',
    );
  }
  const zoneName = findZoneName(zone);
  return zoneName === null ? NOT_A_TIME : resolveWallTime(zoneName, wallTime, clock === null);
}

/**
 * Parses an inclusive bound such as `--cutoff`. A date alone covers that whole day, so its `end` is the last
 * millisecond.
 */
export function parseBound(text: string, tz: string, edge: 'start' | 'end'): Instant {
  const parts = splitTimeText(text, undefined);
  let bound: Instant | Problem = NOT_A_TIME;
  if (parts === 'ambiguous') bound = createProblem('ambiguous-date', 'could have the day or the month first');
  else if (parts !== null) {
    const isWholeDay = parts.clock === null && edge === 'end';
    bound = toInstant(parts, checkZone(tz), isWholeDay ? 1 : 0);
    if (typeof bound === 'number') return isWholeDay ? bound - 1 : bound;
  }
  throw invalid({ ...bound, message: `${JSON.stringify(text)} ${bound.message}` });
}

const ISO_UTC_TIME = /^2\d{3}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z$/;

const readTwoDigits = (text: string, at: number): number =>
  (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;

/** Takes a date as one number, such as 20260714, which is quicker to look up than a text. */
const getMidnightOfNumber = memoize((date: number) =>
  getMidnight({ year: Math.floor(date / 10_000), month: Math.floor(date / 100) % 100, day: date % 100 }),
);

/**
 * The fast path for the form that GitHub and most logs write, `2026-07-14T09:29:00Z`. Any other text gives
 * NaN. Even `Date.parse` would make the audit of a large export about a tenth slower.
 */
function parseIsoUtcTime(text: string): number {
  if (!ISO_UTC_TIME.test(text)) return NaN;
  const year = readTwoDigits(text, 0) * 100 + readTwoDigits(text, 2);
  const midnight = getMidnightOfNumber((year * 100 + readTwoDigits(text, 5)) * 100 + readTwoDigits(text, 8));
  const seconds = (readTwoDigits(text, 11) * 60 + readTwoDigits(text, 14)) * 60 + readTwoDigits(text, 17);
  return midnight + seconds * 1000 + (text[19] === '.' ? Number(text.slice(20, 23)) : 0);
}

/**
 * A time this close to 1970-01-01 is the epoch, even if it was printed in one zone and is read in another.
 */
const AROUND_EPOCH_MS = 2 * millisecondsInDay;
const LAST_DAY_OF_9999 = Date.UTC(9999, 11, 31);

/**
 * Programs that cannot store "no date" store a placeholder: the epoch, or the first or last date that they
 * support.
 */
function isPlaceholderYear(year: number): boolean {
  return year <= 1900 || year >= 9999;
}

/** The same test for a number of seconds or milliseconds since 1970. */
function isPlaceholderCount(count: number): boolean {
  const isLastDay = (time: Instant): boolean => Math.abs(time - LAST_DAY_OF_9999) <= AROUND_EPOCH_MS;
  return count <= 0 || isLastDay(count * 1000) || isLastDay(count);
}
/**
 * Reads seconds or milliseconds since 1970. For dates from 1973 to 2286, the size of the number tells which
 * it is. A spreadsheet's count of days is too small for either, and is refused.
 */
function parseEpochTime(count: number): Instant | Problem {
  if (isPlaceholderCount(count)) return PLACEHOLDER;
  if (count >= 1e8 && count < 1e10) return Math.round(count * 1000);
  if (count >= 1e11 && count < 1e13) return Math.round(count);
  const remedy = `If it is a spreadsheet's count of days, format the column as dates, or give the workbook itself. Otherwise: ${EXAMPLE}`;
  return createProblem('invalid-time', 'is a number, but not seconds or milliseconds since 1970', remedy);
}

/** Only counts that fall in this century are taken for dates. */
function parseDayCount(days: number, { dayZero = NaN, tz }: TimeConventions): Instant | Problem | undefined {
  const wallTime = dayZero + Math.round(days * millisecondsInDay);
  const isDate = tz !== null && wallTime >= Date.UTC(2000, 0) && wallTime < Date.UTC(2100, 0);
  return isDate ? resolveWallTime(tz, wallTime, Number.isInteger(days)) : undefined;
}

function readTime(value: unknown, conventions: TimeConventions): Instant | Problem {
  if (typeof value === 'number')
    return (
      (conventions.dayZero === undefined ? undefined : parseDayCount(value, conventions)) ??
      parseEpochTime(value)
    );
  if (typeof value !== 'string') return NOT_A_TIME;
  const isoInstant = parseIsoUtcTime(value);
  if (!Number.isNaN(isoInstant)) return isoInstant;
  if (/^\s*(?!\d{8}\s*$)-?\d+(?:\.\d+)?\s*$/.test(value)) return parseEpochTime(Number(value));
  const parts = splitTimeText(value, conventions.dateOrder);
  if (parts === null) return NOT_A_TIME;
  if (parts === 'ambiguous') return AMBIGUOUS_ORDER;
  return isPlaceholderYear(parts.year) ? PLACEHOLDER : toInstant(parts, conventions.tz, 0);
}

/**
 * Parses a time in a record. A date alone means the start of that day. A placeholder date gives a `Problem`.
 */
export function parseTime(value: unknown, conventions: TimeConventions): Instant | Problem {
  const time = readTime(value, conventions);
  return typeof time === 'number' && Math.abs(time) <= AROUND_EPOCH_MS ? PLACEHOLDER : time;
}

/** Whether `parseTime` found a placeholder date. An optional field treats that as having no time. */
export function isPlaceholder(result: Instant | Problem): boolean {
  return result === PLACEHOLDER;
}
