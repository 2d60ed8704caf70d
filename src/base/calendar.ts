/**
 * Turns instants into dates, and dates into instants. date-fns does the calendar work, and is always told the
 * zone, so the host's own zone never affects a result.
 */
import { TZDateMini } from '@date-fns/tz/date/mini';
import { tzOffset } from '@date-fns/tz/tzOffset';
import { millisecondsInDay, millisecondsInHour, millisecondsInMinute } from 'date-fns/constants';
import { lightFormat } from 'date-fns/lightFormat';
import { parseISO } from 'date-fns/parseISO';
import { memoize } from './memoize.js';
import type { Instant } from './time.js';

/** No zone is further than this from UTC. */
export const MAX_OFFSET_MS = 14 * millisecondsInHour;

/** Formats an instant as ISO 8601 in UTC. Milliseconds are shown only if they are not zero. */
export function formatIsoTime(instant: Instant): string;
export function formatIsoTime(instant: Instant | null | undefined): string | null;
export function formatIsoTime(instant: Instant | null | undefined): string | null {
  return typeof instant === 'number' ? new Date(instant).toISOString().replace('.000Z', 'Z') : null;
}

/** Midnight UTC on a date such as `2026-07-14`, or NaN if the calendar has no such day. */
export const getUtcMidnight = memoize((date: string): Instant => parseISO(`${date}T00:00Z`).getTime());

/** How many milliseconds a zone's clocks are ahead of UTC at an instant. */
export function getZoneOffset(tz: string, instant: Instant): number {
  return tz === 'UTC' ? 0 : Math.round(tzOffset(tz, new Date(instant)) * millisecondsInMinute);
}

const formatUtcMonth = memoize(
  (date: Date) => date.toISOString().slice(0, 7),
  (date) => date.getUTCFullYear() * 12 + date.getUTCMonth(),
);
const getUtcMonthOfDay = memoize((day: number) => formatUtcMonth(new Date(day * millisecondsInDay)));
const getUtcMonth = (instant: Instant): string => getUtcMonthOfDay(Math.floor(instant / millisecondsInDay));

/** The month of an instant in the zone `tz`, such as `2026-07`, or `undated` if there is no instant. */
export function getMonth(instant: Instant | null, tz: string): string {
  if (instant === null) return 'undated';
  // Converting to a zone is slow, and this runs for every record. The zone matters only around a change of
  // month.
  const isSameAsUtc =
    tz === 'UTC' || getUtcMonth(instant - MAX_OFFSET_MS) === getUtcMonth(instant + MAX_OFFSET_MS);
  return isSameAsUtc ? getUtcMonth(instant) : lightFormat(new TZDateMini(instant, tz), 'yyyy-MM');
}

/** Day 0, the first of January 1970, was a Thursday, which is three days after a Monday. */
const getMondayOfDay = memoize((day: number) =>
  formatIsoTime((Math.floor((day + 3) / 7) * 7 - 3) * millisecondsInDay).slice(0, 10),
);
const getUtcWeek = (instant: Instant): string => getMondayOfDay(Math.floor(instant / millisecondsInDay));

/** The Monday that starts the week of an instant in the zone `tz`, or `undated` if there is no instant. */
export function getWeek(instant: Instant | null, tz: string): string {
  if (instant === null) return 'undated';
  const isSameAsUtc = getUtcWeek(instant - MAX_OFFSET_MS) === getUtcWeek(instant + MAX_OFFSET_MS);
  return getUtcWeek(isSameAsUtc ? instant : instant + getZoneOffset(tz, instant));
}

/** Reads a week that is written as its Monday, or as `2026-W29`. Returns the Monday, or undefined for any other text. */
export function parseWeek(written: string): string | undefined {
  const midnight = /^\d{4}-(\d\d-|W)\d\d$/.test(written) ? getUtcMidnight(written) : NaN;
  if (Number.isNaN(midnight)) return undefined;
  const monday = getUtcWeek(midnight);
  // A week belongs to the year of its Thursday, so this refuses week 53 of a year that has only 52.
  const isInYear = formatIsoTime(midnight + 3 * millisecondsInDay).startsWith(written.slice(0, 4));
  return (written.includes('W') ? isInYear : monday === written) ? monday : undefined;
}
