/** Reads a Parquet file as records, one row group at a time. Columns that the caller does not need are never unpacked. */
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { sum } from 'd3-array';
import {
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
  type Compressors,
  type FileMetaData,
} from 'hyparquet';
import { compressors, decompressZstd } from 'hyparquet-compressors';
import { getErrorMessage, invalid, RecountError } from '../../base/errors.js';
import { mapValues } from '../../base/objects.js';
import type { BinaryTableOptions } from './binary-tables.js';
import type { RandomAccess } from './bytes.js';
import type { VisitRecord } from './json-records.js';
import { checkUnpackedSize, formatSize, LIMITS, limitError } from './limits.js';
import { createColumnDecoder, type GetCell } from './parquet-columns.js';

/** None of these writes more than the size that the page states. */
const CODECS: Compressors = {
  ...compressors,
  GZIP: (input, size) => gunzipSync(input, { maxOutputLength: size || 1 }),
  BROTLI: (input, size) => brotliDecompressSync(input, { maxOutputLength: size || 1 }),
  ZSTD: (input, size) => decompressZstd(input, new Uint8Array(size)),
};

/** Checks the sizes that the file states. A run of equal values takes no room in it, so each counts as a byte. */
function checkStatedSizes(
  path: string,
  metadata: FileMetaData,
  columns: readonly string[],
  fileSize: number,
): void {
  const groupSizes = metadata.row_groups.map((group) => {
    const chunks = group.columns.flatMap(({ meta_data }) => meta_data ?? []);
    const wanted = chunks.filter(({ path_in_schema: [name = ''] }) => columns.includes(name));
    const size = sum(wanted, (chunk) =>
      Math.max(Number(chunk.total_uncompressed_size), Number(chunk.num_values)),
    );
    return Math.max(size, Number(group.num_rows));
  });
  checkUnpackedSize(path, sum(groupSizes), fileSize);
  if (groupSizes.every((size) => size <= LIMITS.rowGroupBytes)) return;
  const what = `a row group unpacks to more than ${formatSize(LIMITS.rowGroupBytes)}`;
  throw limitError({ path }, what, 'Write the file again with smaller row groups.');
}

/** Counts what is really unpacked, since the sizes that a damaged file states may be wrong. */
function limitCodecs(path: string, fileSize: number): Compressors {
  let total = 0;
  return mapValues(CODECS, (unpack) => (input: Uint8Array, size: number) => {
    checkUnpackedSize(path, (total += size), fileSize);
    return unpack?.(input, size) ?? input;
  });
}

interface Column {
  readonly name: string;
  readonly getCell: GetCell;
}

interface RowGroup {
  readonly firstRow: number;
  readonly rowCount: number;
  readonly columns: readonly Column[];
}

/** Yields the wanted columns of each row group. Any failure of the library means that the file is damaged. */
async function* readRowGroups(
  source: RandomAccess,
  { path, conventions: { tz }, onHeader, selectColumns }: BinaryTableOptions,
): AsyncGenerator<RowGroup> {
  try {
    const file = {
      byteLength: source.size,
      slice: (start: number, end = source.size) => source.read(start, end),
    };
    const metadata = await parquetMetadataAsync(file);
    const schema = parquetSchema(metadata).children;
    const names = schema.map(({ element }) => element.name);
    onHeader(names, 1);
    const wanted = selectColumns?.(names) ?? names;
    checkStatedSizes(path, metadata, wanted, source.size);
    const decoders = schema
      .filter(({ element }) => wanted.includes(element.name))
      .map((tree) => createColumnDecoder(tree, tz));
    const elements = new Map(
      schema.map(({ element }) => [
        element,
        decoders.find((decoder) => decoder.element.name === element.name)?.element,
      ]),
    );
    const toldSchema = metadata.schema.map((element) => elements.get(element) ?? element);
    const codecs = limitCodecs(path, source.size);
    let firstRow = 1;
    for (const group of metadata.row_groups.filter(({ num_rows }) => num_rows > 0)) {
      const rowCount = Number(group.num_rows);
      const groupAlone = { ...metadata, schema: toldSchema, row_groups: [group], num_rows: group.num_rows };
      const columns: Column[] = [];
      for (const {
        element: { name },
        parsers,
        openRowGroup,
      } of decoders) {
        // A scan holds on to what it has read, so each is used only once.
        const scan = await parquetScan({
          file,
          metadata: groupAlone,
          compressors: codecs,
          columns: [name],
          parsers,
        });
        const values = await scan.readColumn({ column: name, rowStart: 0, rowEnd: rowCount });
        if (values.length !== rowCount) throw new Error(`the column ${name} lacks some rows`);
        columns.push({ name, getCell: openRowGroup(values) });
      }
      yield { firstRow, rowCount, columns };
      // The caller's loop still refers to this list while the next group is read.
      columns.length = 0;
      firstRow += rowCount;
    }
  } catch (error) {
    if (error instanceof RecountError) throw error;
    throw invalid({
      code: 'invalid-parquet',
      message: `the Parquet file is damaged, cut short or encrypted (${getErrorMessage(error)})`,
      remedy: 'Download or export the file again.',
      place: { path },
    });
  }
}

function visitRows({ firstRow, rowCount, columns }: RowGroup, visit: VisitRecord): void {
  // Copying an object that already has its keys is faster than adding them to an empty one.
  const template = Object.fromEntries(columns.map(({ name }) => [name, null]));
  for (let row = 0; row < rowCount; row++) {
    const record: Record<string, unknown> = { ...template };
    for (const { name, getCell } of columns) record[name] = getCell(row);
    visit(record, firstRow + row);
  }
}

/** Visits each row as an object keyed by the column names. The row's number, from 1, stands for its line. */
export async function readParquetRecords(
  source: RandomAccess,
  visit: VisitRecord,
  options: BinaryTableOptions,
): Promise<void> {
  for await (const group of readRowGroups(source, options)) visitRows(group, visit);
}
