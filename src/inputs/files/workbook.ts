/** Opens an xlsx workbook, within the size limits, and gives the cells of its sheets. */
import { millisecondsInDay } from 'date-fns/constants';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { getErrorMessage, invalid, RecountError } from '../../base/errors.js';
import { mapValues } from '../../base/objects.js';
import type { Scalar } from './fields.js';
import { checkUnpackedSize, formatSize, LIMITS, limitError } from './limits.js';
import { fillMergedCells, getColumnNumber } from './merged-cells.js';
import { notWorkbookError } from './other-formats.js';

export interface Sheet {
  readonly name: string;
  /** From row 1 and column A. An empty cell is an empty string, and a date is text with no zone. */
  readonly rows: readonly (readonly Scalar[])[];
}

export interface Workbook {
  readonly sheets: readonly Sheet[];
  /** The day from which it counts dates. */
  readonly dayZero: number;
}

const SAVE_AS_CSV = 'Save the sheet as CSV.';

/** Unpacks the XML parts. None can grow past the size that the archive states for it. */
function unpackParts(path: string, bytes: Uint8Array): Record<string, Uint8Array> {
  let total = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/^xl\/(?!pivotCache|externalLinks|drawings|charts).*\.(?:xml|rels)$/.test(name)) return false;
      checkUnpackedSize(path, (total += originalSize), bytes.length);
      if (total <= LIMITS.workbookBytes) return true;
      throw limitError(
        { path },
        `the workbook unpacks to more than ${formatSize(LIMITS.workbookBytes)}`,
        SAVE_AS_CSV,
      );
    },
  });
}

/** The library fills in every cell above and to the left of the last one, so one stray cell can use up memory. */
function countCells(xml: string): number {
  let [rows, columns] = [0, 1];
  for (const [, letters = '', row, end] of xml.matchAll(
    /<(?:\w+:)?(?:c|row)\s[^<>]*?\br="([A-Z]*)(\d+)"[^<>]*?(\/?)>/g,
  )) {
    rows = Math.max(rows, Number(row));
    if (end === '') columns = Math.max(columns, getColumnNumber(letters));
  }
  return rows * columns;
}

/**
 * Rewrites what the library would misread in silence. It takes an error such as `#REF!`, and a formula that was never
 * calculated, for an empty cell. It reads an ISO date in the host's zone. And it misses the 1904 date system as
 * LibreOffice spells it, which shifts every date by four years.
 */
function correctXml(xml: string): string {
  return xml
    .replace(/(<(?:\w+:)?workbookPr\s[^<>]*\bdate1904=)"true"/, '$1"1"')
    .replace(/(<(?:\w+:)?c\s[^<>]*\bt=)"[de]"/g, '$1"str"')
    .replace(
      /<c (r="\w+")(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:\/>|>[^<]*<\/f>)(?:<v ?\/>|<v><\/v>)?<\/c>/g,
      '<c $1 t="str"><v>(a formula that was never calculated)</v></c>',
    );
}

/** Takes the tabs that hold only a chart or a macro out of the list of sheets, since the library fails on them. */
function dropOtherTabs(workbook: string, relationships: string): string {
  const others = [...relationships.matchAll(/<Relationship\s[^<>]*>/g)].filter(
    ([tag]) => !tag.includes('/worksheet"'),
  );
  const ids = new Set(others.map(([tag]) => /\sId="([^"]*)"/.exec(tag)?.[1]));
  return workbook.replace(/<(?:\w+:)?sheet\s[^<>]*\/>/g, (tag) =>
    ids.has(/:id="([^"]*)"/.exec(tag)?.[1] ?? '') ? '' : tag,
  );
}

/** Lists the name of each sheet's part in the archive, in the order of the sheets. */
function listSheetParts(workbook: string, relationships: string): string[] {
  const targets = new Map(
    [...relationships.matchAll(/<Relationship\s[^<>]*>/g)].map(([tag]) => [
      /\sId="([^"]*)"/.exec(tag)?.[1],
      /\sTarget="(?:\/xl\/)?([^"]*)"/.exec(tag)?.[1],
    ]),
  );
  return [...workbook.matchAll(/<(?:\w+:)?sheet\s[^<>]*:id="([^"]*)"/g)].map(
    ([, id]) => `xl/${targets.get(id)}`,
  );
}

/** A spreadsheet stores a date as a fraction of days, which the library rounds down to the millisecond. */
function formatDate(date: Date): string {
  const time = date.getTime() + (date.getUTCMilliseconds() === 999 ? 1 : 0);
  const [day = '', clock = ''] = new Date(time).toISOString().slice(0, -1).split('T');
  const isMidnight = time % millisecondsInDay === 0;
  // Day 0 of either date system stands for no date. With a time of day, the cell holds only that time.
  if (day < '1904-01-02') return isMidnight ? '1900-01-01' : clock;
  return isMidnight ? day : `${day}T${clock}`;
}

function toScalar(cell: unknown): Scalar {
  if (cell instanceof Date) return formatDate(cell);
  return typeof cell === 'string' || typeof cell === 'number' || typeof cell === 'boolean' ? cell : '';
}

export async function openWorkbook(path: string, bytes: Uint8Array): Promise<Workbook> {
  try {
    const parts = unpackParts(path, bytes);
    if (!parts['xl/workbook.xml']) throw notWorkbookError(path);
    const readPart = (name = ''): string => strFromU8(parts[name] ?? new Uint8Array());
    const relationships = readPart('xl/_rels/workbook.xml.rels');
    const workbook = dropOtherTabs(readPart('xl/workbook.xml'), relationships);
    let cells = 0;
    const corrected = mapValues(parts, (part, name) => {
      const xml = name === 'xl/workbook.xml' ? workbook : strFromU8(part);
      if ((cells += countCells(xml)) <= LIMITS.workbookCells) return strToU8(correctXml(xml));
      const remedy = `Delete any stray cell far from the table. Otherwise: ${SAVE_AS_CSV}`;
      throw limitError({ path }, `the workbook spans more than ${LIMITS.workbookCells} cells`, remedy);
    });
    const sheets = await readWorkbook(zipSync(corrected, { level: 0 }).buffer);
    const isFrom1904 = /\bdate1904="(?:1|true)"/.test(workbook);
    const sheetParts = listSheetParts(workbook, relationships);
    return {
      sheets: sheets.map(({ sheet, data }, index) => ({
        name: sheet,
        rows: fillMergedCells(
          data.map((row) => row.map(toScalar)),
          readPart(sheetParts[index]),
        ),
      })),
      dayZero: isFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
    };
  } catch (error) {
    if (error instanceof RecountError) throw error;
    throw invalid({
      code: 'invalid-xlsx',
      message: `the workbook (xlsx) or zip archive is damaged or cut short (${getErrorMessage(error)})`,
      remedy: 'Download or save the file again.',
      place: { path },
    });
  }
}
