/** zod schemas for the values in users' records. Parse with `parseRecord`, which lends them the file's habits. */
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { invalid, type Place, type RecountError } from '../../model/errors.js';
import { parseTime, type Problem } from '../../model/time-text.js';
import { fieldError, isBlank, parseCount, parseNumber, parseYesNo, type Habits } from './cells.js';
import { bareName, isFields } from './field-names.js';

const NO_HABITS: Habits = { tz: null, dateOrder: undefined, hasDecimalComma: false };

/** zod passes no context to a schema. Parsing is synchronous, so this is only ever the current file's. */
let habits = NO_HABITS;

type Scalar = string | number | boolean;

function field<T extends Scalar>(read: (value: Scalar, habits: Habits) => T | Problem): z.ZodType<T, Scalar> {
  return z.union([z.string(), z.number(), z.boolean()]).transform((value, context) => {
    const result = read(value, habits);
    if (typeof result !== 'object') return result;
    context.addIssue({ code: 'custom', message: result.message, params: result });
    return z.NEVER;
  });
}

export const time = field(parseTime);
export const number = field(parseNumber);
export const count = field(parseCount);
export const yesNo = field(parseYesNo);

/** Text that is not empty. A JSON number is taken as its digits, as it would be from a CSV file. */
export const text = field<string>(
  (value) => String(value).trim() || { code: 'missing-field', message: 'is empty', remedy: 'Fill it in.' },
);

/** One of some words, in any letter case. `synonyms` maps further words to them. */
export function oneOf<const Word extends string>(
  words: readonly Word[],
  synonyms: Readonly<Record<string, NoInfer<Word>>> = {},
): z.ZodType<Word, Scalar> {
  const spellings = [...words.map((word) => [word, word] as const), ...Object.entries(synonyms)];
  const meanings = new Map(spellings.map(([spelling, word]) => [bareName(spelling), word]));
  const unknown = {
    code: 'invalid-field',
    message: 'is not known',
    remedy: `Write one of: ${words.join(', ')}.`,
  };
  return field<Word>((value) => meanings.get(bareName(String(value))) ?? unknown);
}

/** Absent, null, an empty cell and `N/A` all give undefined. For `text`, only the first three do. */
export function optional<T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | undefined>> {
  const isText = Object.is(schema, text);
  const isAbsent = (value: unknown): boolean =>
    isText && typeof value === 'string' ? value.trim() === '' : isBlank(value);
  return z.preprocess((value) => (isAbsent(value) ? undefined : value), schema.optional()).optional();
}

const problemSchema = z.object({ code: z.string(), message: z.string(), remedy: z.string() });

/** The first fault that zod found, with its file, line, field and value. */
export function recordError(error: z.ZodError, record: unknown, place: Place): RecountError {
  const [issue] = error.issues;
  const path = issue?.path ?? [];
  const name = toDotPath(path) || 'the record';
  const value = path.reduce<unknown>(
    (outer, key) => (typeof outer === 'object' && outer !== null ? Reflect.get(outer, key) : undefined),
    record,
  );
  if (path.length > 0 && (value === undefined || value === null || value === '')) {
    const isUnnamed = value === undefined && path.length === 1 && isFields(record);
    return invalid({
      code: 'missing-field',
      message: `${name} is ${value === undefined ? 'missing' : 'empty'}`,
      remedy: isUnnamed ? `Add it, or say what it is called with --columns ${name}=<header>.` : 'Fill it in.',
      place,
    });
  }
  const own = problemSchema.safeParse(issue?.code === 'custom' ? issue.params : undefined).data;
  const message = `is not valid (${issue?.message.replace(/^Invalid input: /, '')})`;
  return fieldError(
    place,
    name,
    value,
    own ?? { code: 'invalid-field', message, remedy: 'Correct the value.' },
  );
}

/** A record of a file, checked and converted by `schema`. */
export function parseRecord<T>(
  schema: z.ZodType<T>,
  record: unknown,
  file: { readonly path: string; readonly habits: Habits },
  line?: number,
): T {
  const outer = habits;
  habits = file.habits;
  try {
    const result = schema.safeParse(record);
    if (result.success) return result.data;
    throw recordError(result.error, record, { path: file.path, line });
  } finally {
    habits = outer;
  }
}
