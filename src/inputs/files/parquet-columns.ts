/**
 * Decodes the cells of one Parquet column. Plain columns of text or times, which are most of a table, become values
 * only when their row is read. Holding the values of a whole row group keeps the garbage collector so busy that
 * Parquet would be slower than JSON Lines.
 */
import type { ParquetParsers, SchemaElement, SchemaTree, TimeUnit } from 'hyparquet';
import { memoize } from '../../base/memoize.js';
import {
  createTimeConverter,
  createTimeParsers,
  toJsonValue,
  toMilliseconds,
  type TimeConverter,
} from './parquet-values.js';

export type GetCell = (row: number) => unknown;

export interface ColumnDecoder {
  /** The column as the library should be told of it. */
  readonly element: SchemaElement;
  readonly parsers: Partial<ParquetParsers>;
  /** Takes what the library returned for one row group. */
  readonly openRowGroup: (values: ArrayLike<unknown>) => GetCell;
}

/** A larger page is not turned into one text, so that it does not take twice its memory. */
const MAX_PAGE_TEXT_BYTES = 16 * 1024 ** 2;

/** Where each text of a row group is: the index of its unpacked page, and its start and end there. */
class TextIndex {
  readonly #pages: Buffer[] = [];
  readonly #getPageText = memoize((page: Buffer) => page.toString('latin1'));
  #places = new Uint32Array(3 * 1024);
  #lastPage: ArrayBufferLike | undefined;
  count = 0;

  /** Returns the number by which `decode` finds the text. */
  add({ buffer, byteOffset, length }: Uint8Array): number {
    if (buffer !== this.#lastPage) this.#pages.push(Buffer.from((this.#lastPage = buffer)));
    const at = 3 * this.count;
    if (at === this.#places.length) {
      const full = this.#places;
      this.#places = new Uint32Array(4 * at);
      this.#places.set(full);
    }
    this.#places[at] = this.#pages.length - 1;
    this.#places[at + 1] = byteOffset;
    this.#places[at + 2] = byteOffset + length;
    return this.count++;
  }

  decode(number: number): string | undefined {
    const at = 3 * number;
    const page = this.#pages[this.#places[at] ?? 0];
    const start = this.#places[at + 1];
    const end = this.#places[at + 2];
    // Most texts are ASCII, and taking one from the text of its page is several times faster than decoding it.
    const text = page && page.length <= MAX_PAGE_TEXT_BYTES && this.#getPageText(page).slice(start, end);
    return text && !/[\x80-\xff]/.test(text) ? text : page?.toString('utf8', start, end);
  }
}

/** The library is given a number in place of each text. */
function createTextDecoder(element: SchemaElement): ColumnDecoder {
  let filling = new TextIndex();
  function openRowGroup(values: ArrayLike<unknown>): GetCell {
    const texts = filling;
    filling = new TextIndex();
    // A dictionary has far fewer texts than rows, so each is decoded once.
    const isDictionary = texts.count < values.length / 8;
    const dictionary = Array.from({ length: isDictionary ? texts.count : 0 }, (_, at) => texts.decode(at));
    return (row) => {
      const at = values[row];
      return typeof at !== 'number' ? null : isDictionary ? dictionary[at] : texts.decode(at);
    };
  }
  return { element, parsers: { stringFromBytes: (bytes) => filling.add(bytes) }, openRowGroup };
}

/** The library is told that the column holds plain integers, which it need not convert. */
function createTimeDecoder(element: SchemaElement, unit: TimeUnit, toCell: TimeConverter): ColumnDecoder {
  function openRowGroup(values: ArrayLike<unknown>): GetCell {
    const times = new Float64Array(values.length);
    for (let row = 0; row < times.length; row++) {
      const count = values[row];
      times[row] = typeof count === 'bigint' ? toMilliseconds(count, unit) : NaN;
    }
    return (row) => {
      const time = times[row] ?? NaN;
      return Number.isNaN(time) ? null : toCell(time);
    };
  }
  return {
    element: { ...element, converted_type: undefined, logical_type: undefined },
    parsers: {},
    openRowGroup,
  };
}

export function createColumnDecoder(column: SchemaTree, tz: string): ColumnDecoder {
  const { element } = column;
  const { converted_type: oldType, logical_type: type, repetition_type: repetition } = element;
  const toCell = createTimeConverter(column, tz);
  if (repetition !== 'REPEATED' && oldType === 'UTF8') return createTextDecoder(element);
  if (repetition !== 'REPEATED' && type?.type === 'TIMESTAMP')
    return createTimeDecoder(element, type.unit, toCell);
  return {
    element,
    parsers: createTimeParsers(toCell),
    openRowGroup: (values) => (row) => toJsonValue(values[row]),
  };
}
