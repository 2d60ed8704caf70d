/**
 * Recognizes files that people often give in place of CSV or JSON, such as a database or an archive. Each is
 * refused with the name of its format and the way to convert it.
 */
import { invalid, type RecountError } from '../../base/errors.js';
import { peek, type ByteStream } from './bytes.js';

interface OtherFormat {
  readonly name: string;
  /** The bytes that such a file can start with, written as one character per byte. */
  readonly signatures: readonly string[];
  /** The offset of the signature, if it is not at the start of the file. */
  readonly offset?: number;
  readonly remedy: string;
}

const WRITE_CSV = 'Load it with the program that wrote it, and save the table as CSV.';
const SAVE_SHEET = 'Open it in a spreadsheet program, and save it as xlsx or CSV, with no password.';
const UNPACK = 'Unpack it first.';
const GIVE_DATA = 'Give the data behind it, as CSV or JSON.';

const ZIP: OtherFormat = {
  name: 'a zip archive, or a document that is stored as one (such as ods or xlsb)',
  signatures: ['PK\x03\x04', 'PK\x05\x06'],
  remedy: 'Unpack an archive first. Open a workbook in a spreadsheet program, and save it as xlsx or CSV.',
};

/** Parquet and zip are listed for the places that take only text. Where a table is read, they are recognized earlier. */
const BINARY_FORMATS: readonly OtherFormat[] = [
  {
    name: 'a Parquet file',
    signatures: ['PAR1\x15', 'PAR1\0'],
    remedy: 'Only a table of records can be Parquet. Give this file as text.',
  },
  {
    name: 'an SQLite database',
    signatures: ['SQLite format 3\0'],
    remedy: `Export the table as CSV, as with: sqlite3 -header -csv data.db 'SELECT * FROM pull_requests' > prs.csv`,
  },
  { name: 'a DuckDB database', signatures: ['DUCK\x40\0'], offset: 8, remedy: WRITE_CSV },
  { name: 'an Arrow or Feather file', signatures: ['ARROW1\0', 'FEA1\0'], remedy: WRITE_CSV },
  { name: 'an Avro file', signatures: ['Obj\x01'], remedy: WRITE_CSV },
  { name: 'an HDF5 file', signatures: ['\x89HDF'], remedy: WRITE_CSV },
  { name: 'a Python pickle', signatures: ['\x80\x04\x95', '\x80\x05\x95'], remedy: WRITE_CSV },
  { name: 'a PostgreSQL dump', signatures: ['PGDMP\x01'], remedy: WRITE_CSV },
  {
    name: 'an old Excel workbook (xls), or one with a password',
    signatures: ['\xd0\xcf\x11\xe0'],
    remedy: SAVE_SHEET,
  },
  ZIP,
  { name: 'a tar archive', signatures: ['ustar\0', 'ustar  \0'], offset: 257, remedy: UNPACK },
  { name: 'a 7z archive', signatures: ['7z\xbc\xaf'], remedy: UNPACK },
  { name: 'a RAR archive', signatures: ['Rar!\x1a'], remedy: UNPACK },
  { name: 'an xz file', signatures: ['\xfd7zXZ'], remedy: UNPACK },
  { name: 'a bzip2 file', signatures: ['1AY&SY'], offset: 4, remedy: UNPACK },
  { name: 'a PDF document', signatures: ['%PDF-'], remedy: GIVE_DATA },
  { name: 'an image', signatures: ['\x89PNG', '\xff\xd8\xff'], remedy: GIVE_DATA },
];

/**
 * These formats are text, so they would decode without error, but they hold no records. Their signatures are in lower
 * case, and match in any case.
 */
const TEXT_FORMATS: readonly OtherFormat[] = [
  {
    name: 'a Git LFS pointer',
    signatures: ['version https://git-lfs.github.com/spec/'],
    remedy: 'Fetch the data with: git lfs pull',
  },
  {
    name: 'a web page (HTML)',
    signatures: ['<!doctype html', '<html'],
    remedy: 'A download may have saved a sign-in or error page. Download the raw file again.',
  },
];

/** How much of the start of a file is searched for a signature. */
const HEAD_LENGTH = 512;

function unsupportedFormatError({ name, remedy }: OtherFormat, path: string): RecountError {
  const message = `the file is ${name}, which recount does not read`;
  return invalid({ code: 'unsupported-format', message, remedy, place: { path } });
}

/** Creates the error for a zip archive that turned out not to be an xlsx workbook. */
export const notWorkbookError = (path: string): RecountError => unsupportedFormatError(ZIP, path);

function refuseIfAmong(formats: readonly OtherFormat[], head: string, path: string): void {
  const format = formats.find(({ signatures, offset }) =>
    signatures.some((signature) => head.startsWith(signature, offset)),
  );
  if (format) throw unsupportedFormatError(format, path);
}

/** Passes the bytes on, unless they start like a binary format. */
export async function* refuseBinary(path: string, bytes: ByteStream): AsyncGenerator<Uint8Array> {
  const [head = new Uint8Array(), chunks] = await peek(bytes);
  refuseIfAmong(BINARY_FORMATS, String.fromCharCode(...head.subarray(0, HEAD_LENGTH)), path);
  yield* chunks;
}

/** Throws if the text starts like one of `TEXT_FORMATS`. */
export function refuseTextWithoutRecords(path: string, text: string): void {
  refuseIfAmong(TEXT_FORMATS, text.slice(0, HEAD_LENGTH).trimStart().toLowerCase(), path);
}
