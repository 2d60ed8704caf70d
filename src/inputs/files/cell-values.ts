/**
 * Parses single numbers and yes/no values as people and spreadsheets write them. `fields.ts` wraps these for
 * zod.
 */
import { invalid, type Place, type RecountError } from '../../base/errors.js';
import type { Problem, TimeConventions } from '../../base/parse-time.js';
import type { Fields } from './field-names.js';

/** What must be known about a file to read its times and numbers. */
export interface FileConventions extends TimeConventions {
  /** Whether `1,234` has a decimal comma. Spreadsheets that write one also separate cells with semicolons. */
  readonly hasDecimalComma: boolean;
}

/**
 * The conventions for values that come from no table, such as those in a signed statement. Times must state a
 * zone.
 */
export const STRICT_CONVENTIONS: FileConventions = { tz: null, dateOrder: undefined, hasDecimalComma: false };

const BLANK = /^\s*(?:null|none|nil|nan|nat|#?n\/a|<?na>?|undefined|\\N|[-–—])?\s*$/i;

/**
 * Whether a value stands for "no value": null, an empty cell, `N/A` and so on. Older `gh` writes the year 1
 * for no time.
 */
export function isBlank(value: unknown): boolean {
  if (typeof value !== 'string') return value === undefined || value === null;
  return value.length < 12 ? BLANK.test(value) : value === '0001-01-01T00:00:00Z';
}

/** A stricter test than `isBlank`, for text: `N/A` and `none` may be real values there. */
export const isEmpty = (value: unknown): boolean =>
  typeof value === 'string' ? value.trim() === '' : isBlank(value);

/** A sheet that was converted to Parquet or JSON keeps its empty rows, as records with nothing in any field. */
export function isEmptyRow(record: Fields): boolean {
  for (const key in record) if (!isEmpty(record[key])) return false;
  return true;
}

const createProblem = (message: string, remedy: string): Problem => ({
  code: 'invalid-field',
  message,
  remedy,
});
const NOT_A_NUMBER = createProblem('is not a number', 'Write it like 1234.5.');

const CURRENCY = /^([-+]?)(?:US)?\p{Sc} ?| ?(?:\p{Sc}|USD)$|^USD ?/giu;
const PLAIN_NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const GROUPED_COUNT = /^[1-9]\d{0,2}(?:([,. '’])\d{3})(?:\1\d{3})*$/;
const GROUPED_NUMBER = /^[-+]?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;

/**
 * Parses a number, with or without a currency sign and thousands separators. A single `.` is always the
 * decimal mark.
 */
export function parseNumber(value: unknown, conventions: FileConventions): number | Problem {
  if (typeof value === 'number') return Number.isFinite(value) ? value : NOT_A_NUMBER;
  if (typeof value !== 'string' || value.length > 64) return NOT_A_NUMBER;
  let text = value.normalize('NFKC').trim().replace('−', '-').replace(CURRENCY, '$1');
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    if (!conventions.hasDecimalComma) {
      return createProblem('could have a decimal comma or a thousands comma', 'Write it like 1234 or 1.234.');
    }
  } else if (!PLAIN_NUMBER.test(text)) {
    const separator = GROUPED_NUMBER.exec(text)?.[1];
    if (separator !== undefined) text = text.replaceAll(separator, '');
  }
  text = text.replace(',', '.');
  return PLAIN_NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : NOT_A_NUMBER;
}

/** Parses a whole number from 0 up. A count has no fraction, so both `1,234` and `1.234` mean 1234. */
export function parseCount(value: unknown): number | Problem {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= 0) return value;
  const text = typeof value === 'string' ? value.normalize('NFKC').trim().replace(/^#/, '') : undefined;
  if (text !== undefined && GROUPED_COUNT.test(text)) return parseCount(Number(text.replace(/\D/g, '')));
  const count = parseNumber(text ?? value, STRICT_CONVENTIONS);
  if (typeof count === 'number' && Number.isSafeInteger(count) && count >= 0) return count;
  return createProblem('is not a whole number', 'Write it like 12.');
}

export function parseYesNo(value: unknown): boolean | Problem {
  if (typeof value === 'boolean') return value;
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  if (/^(?:y|yes|t|true|1|1\.0|はい)$/i.test(text)) return true;
  if (/^(?:n|no|f|false|0|0\.0|いいえ)$/i.test(text)) return false;
  return createProblem('is neither yes nor no', 'Write yes or no, true or false, or 1 or 0.');
}

/** Quotes a user's value for a message, on one line and at most 80 characters long. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > 80 ? `${text.slice(0, 77).toWellFormed()}...` : text;
}

/** Creates the error for an export in which a forge's error response was saved in place of data. */
export function exportFailedError(apiError: unknown, place: Place): RecountError {
  const message = `the export holds an error from the API: ${quote(apiError)}`;
  return invalid({ code: 'export-failed', message, remedy: 'Export it again.', place });
}

/** Creates the error for one bad value, such as `cost: "abc" is not a number`. */
export function fieldError(place: Place, field: string, value: unknown, problem: Problem): RecountError {
  return invalid({ ...problem, message: `${field}: ${quote(value)} ${problem.message}`, place });
}
