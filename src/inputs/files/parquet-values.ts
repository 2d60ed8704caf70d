/** Converts Parquet's values to those of JSON, so that the readers of records need not know the format. */
import { millisecondsInDay } from 'date-fns/constants';
import type { ParquetParsers, SchemaTree, TimeUnit } from 'hyparquet';

const hasTimesWithoutZone = ({ element: { logical_type: type }, children }: SchemaTree): boolean =>
  (type?.type === 'TIMESTAMP' && !type.isAdjustedToUTC) || children.some(hasTimesWithoutZone);

/** Writes a time with no zone. `infinity` and other values past the calendar become a placeholder date. */
function formatWallTime(milliseconds: number): string {
  return Math.abs(milliseconds) < Date.UTC(9999, 0) && milliseconds > 0
    ? new Date(milliseconds).toISOString().slice(0, -1)
    : '9999-12-31T00:00:00.000';
}

/** Takes milliseconds since 1970. */
export type TimeConverter = (time: number) => number | string;

/** An instant stays a number. A time with no zone becomes text, which is then read in `--tz` like any other. */
export function createTimeConverter(column: SchemaTree, tz: string): TimeConverter {
  if (tz !== 'UTC' && hasTimesWithoutZone(column)) return formatWallTime;
  // A number outside this range would be taken for seconds, or refused.
  return (time) => (time >= 1e11 && time < 1e13 ? time : `${formatWallTime(time)}Z`);
}

export function toMilliseconds(count: bigint, unit: TimeUnit): number {
  // A number cannot hold every digit of a count of nanoseconds.
  if (unit === 'NANOS') return Number(count / 1_000_000n);
  return unit === 'MICROS' ? Math.floor(Number(count) / 1000) : Number(count);
}

export function createTimeParsers(convert: TimeConverter): Partial<ParquetParsers> {
  return {
    timestampFromMilliseconds: (count) => convert(toMilliseconds(count, 'MILLIS')),
    timestampFromMicroseconds: (count) => convert(toMilliseconds(count, 'MICROS')),
    timestampFromNanoseconds: (count) => convert(toMilliseconds(count, 'NANOS')),
    dateFromDays: (days) => formatWallTime(days * millisecondsInDay).slice(0, 10),
  };
}

const isStruct = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** An integer that a number cannot hold exactly becomes its digits. pandas writes NaN for a missing number. */
export function toJsonValue(value: unknown): unknown {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isNaN(value) ? null : value;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex');
  if (Array.isArray(value)) return value.map(toJsonValue);
  if (!isStruct(value)) return null;
  // It is changed in place, because copying every struct makes a large file a tenth slower to read.
  for (const key in value) {
    const converted = toJsonValue(value[key]);
    if (converted !== value[key]) value[key] = converted;
  }
  return value;
}
