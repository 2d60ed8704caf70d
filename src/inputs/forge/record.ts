/** What the readers of each kind of record share. */
import type * as z from 'zod';
import { invalid, type Place } from '../../model/errors.js';
import type { FieldNames, Fields } from '../files/field-names.js';
import { parseRecord, text } from '../files/fields.js';
import type { InputFile } from '../files/inputs.js';

/** One object or row of a file. */
export interface ForgeRecord {
  readonly fields: Fields;
  readonly file: InputFile;
  readonly line: number;
}

export const commitId = text
  .refine((id) => /^[0-9a-f]{7,64}$/i.test(id), 'expected a commit id of 7 or more hexadecimal digits')
  .transform((id) => id.toLowerCase());

export const placeOf = ({ file, line }: ForgeRecord): Place => ({ path: file.path, line });

/** The record's values under our names for them. */
export function named({ fields, file }: ForgeRecord, names: FieldNames): Fields {
  const keys = file.matchKeys(Object.keys(fields), names);
  return Object.fromEntries([...keys].map(([field, key]) => [field, fields[key]]));
}

export function parsed<T>(schema: z.ZodType<T>, fields: Fields, { file, line }: ForgeRecord): T {
  return parseRecord(schema, fields, file, line);
}

/** Refuses an export that was made without a field, and gives the command that has it. */
export function requireFields(
  record: ForgeRecord,
  fields: Fields,
  wanted: Readonly<Record<string, string>>,
  command: string,
): void {
  const [, what] = Object.entries(wanted).find(([field]) => fields[field] === undefined) ?? [];
  if (what === undefined) return;
  throw invalid({
    code: 'missing-field',
    message: `the record does not say ${what}`,
    remedy: `Export it again with: ${command}`,
    place: placeOf(record),
  });
}
