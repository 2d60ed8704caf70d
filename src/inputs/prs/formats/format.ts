import type { Fields } from '../../files/field-names.js';
import type { RawRow } from '../raw-row.js';

/** What a page says of the rows inside it. */
export interface Envelope {
  readonly repository: string | null;
  /** How many rows all the pages hold together. */
  readonly total: number | undefined;
}

/** What a format can do with the record it is given. */
export interface Reader {
  /** A record's values, found by the names that all formats share. */
  rawRow(record: Fields): RawRow;
  add(row: RawRow, envelope: Envelope): void;
  /** Reads a value of any format, or a list of them. */
  read(value: unknown, envelope: Envelope): void;
  /** Counts a record that is no pull request. `what` is a plural. */
  skip(what: string, envelope: Envelope): void;
  notePage(hasMore: boolean): void;
  fail(code: string, message: string, remedy: string): never;
}

export interface Format {
  /** Asked once for each list of keys, so it keeps other formats' rows fast. */
  readonly mayHold: (keys: ReadonlySet<string>) => boolean;
  /** False where the values show that the record is not of this format after all. */
  readonly read: (record: Fields, reader: Reader, envelope: Envelope) => boolean;
}
