/**
 * Opens users' files for one command, and keeps the list of them for the report. Every input must be read
 * through here, so that the report has the hash of each.
 */
import { resolve } from 'node:path';
import { invalid } from '../../base/errors.js';
import { sortedBy } from '../../base/order.js';
import type { Input, Remark } from '../../model/results/report.js';
import type { DateOrder } from '../../base/time-spellings.js';
import { checkZone } from '../../base/parse-time.js';
import { changedWhileReadError } from './bytes.js';
import { expandPaths, computePin, type FolderFilter, type FoundFile, type InputRef } from './expand.js';
import { parseColumns, type ColumnMapping } from './field-names.js';
import { hideHomeFolder } from './home-alias.js';
import { createInputFile, type InputFile } from './input-file.js';

export type { InputFile, InputRef };

export interface InputSettings {
  /** The folder that paths are relative to. */
  readonly base: string;
  readonly tz: string;
  readonly encoding?: string | undefined;
  /** The `--columns` option: the user's header for each of recount's field names. */
  readonly columns?: Readonly<Record<string, string>> | undefined;
  readonly date_order?: DateOrder | undefined;
  /** The `--sheet` option: one name for every workbook, or a name for each kind of file, as in `prs=Pulls`. */
  readonly sheet?: string | undefined;
}

export interface ListedFile extends InputFile {
  /** The folder that the user named, or the file's own path if it was named directly. */
  readonly source: string;
}

export interface Inputs {
  /**
   * Opens the files and folders in `refs`, in path order and each file once. `kind` is what the report lists
   * them as.
   */
  files(kind: string, refs: readonly InputRef[], filter?: FolderFilter): Promise<ListedFile[]>;
  /** Opens exactly one file. A folder is refused. */
  file(kind: string, ref: InputRef): Promise<InputFile>;
  /** Adds a note or a warning about the inputs to the report. */
  remark(remark: Remark): void;
  /** Computes the hash that pins a file or a folder that was passed to `files`. */
  readonly computePin: (path: string) => Promise<string>;
  /** Lists the files that were read, and the remarks about them. */
  listUsed(): { inputs: Input[]; remarks: Remark[] };
  /** Returns inputs that have read what these have read so far, for another report that uses the same records. */
  copy(): Inputs;
}

function findSheetName(kind: string, option: string | undefined): string | undefined {
  if (option === undefined || !/^[a-z]+=/.test(option)) return option;
  const pair = option.split(/,\s*(?=[a-z]+=)/).find((candidate) => candidate.startsWith(`${kind}=`));
  return pair?.slice(kind.length + 1);
}

/** What has been read so far. */
interface ReadingState {
  readonly columns: ColumnMapping;
  readonly readFiles: Map<string, Input>;
  readonly remarks: Map<string, Remark>;
  readonly filters: Map<string, FolderFilter>;
}

export function openInputs(settings: InputSettings, earlier?: ReadingState): Inputs {
  const base = resolve(settings.base);
  const columns = earlier ? structuredClone(earlier.columns) : parseColumns(settings.columns);
  const { encoding, date_order: dateOrder } = settings;
  const shared = { tz: checkZone(settings.tz), encoding, dateOrder, columns };
  const readFiles = new Map(earlier?.readFiles);
  const remarks = new Map(earlier?.remarks);
  const filters = new Map(earlier?.filters);

  const remark = (note: Remark): void =>
    void remarks.set(JSON.stringify([note.path, note.code, note.message]), note);

  function open(kind: string, { path, absolutePath, source, pinnedHash }: FoundFile): ListedFile {
    // The report hides the home folder in the paths of agent logs. Errors show the real path, for the user to
    // find.
    const toReportPath = (real: string): string => (kind === 'attempts' ? hideHomeFolder(real) : real);
    const remarkOnFile = (note: Remark): void => remark({ ...note, path: toReportPath(path) });
    const onRead = (sha256: string): void => {
      const id = JSON.stringify([kind, path]);
      if (sha256 !== (pinnedHash ?? readFiles.get(id)?.sha256 ?? sha256)) throw changedWhileReadError(path);
      readFiles.set(id, {
        kind,
        path: toReportPath(path),
        sha256,
        ...(source !== path && { folder: toReportPath(source) }),
      });
    };
    return {
      ...createInputFile(
        { path, absolutePath },
        { ...shared, sheet: findSheetName(kind, settings.sheet), remark: remarkOnFile, onRead },
      ),
      source,
    };
  }

  /**
   * Warns of a `--columns` entry that matched nothing. A typo there would otherwise look like a field that
   * the files lack.
   */
  const warnOfUnusedColumns = (): Remark[] =>
    [...columns.headers]
      .filter(([field]) => readFiles.size > 0 && !columns.matched.has(field))
      .map(([, header]) => ({
        code: 'unused-column',
        level: 'warning',
        message: `--columns names ${JSON.stringify(header)}, but no file has that column, or no input has the field that it is given for.`,
      }));

  return {
    remark,
    copy: () => openInputs(settings, { columns, readFiles, remarks, filters }),
    computePin: (path) => computePin(resolve(base, path), filters.get(resolve(base, path)) ?? (() => true)),
    async files(kind, refs, filter = () => true) {
      for (const { path } of refs) filters.set(resolve(base, path), filter);
      return (await expandPaths(base, refs, filter)).map((found) => open(kind, found));
    },
    async file(kind, ref) {
      const [found] = await expandPaths(base, [ref], () => true);
      if (found && found.path === found.source) return open(kind, found);
      throw invalid({
        code: 'input-unreadable',
        message: 'it is a folder, but one file is needed',
        remedy: 'Name the file itself.',
        place: { path: ref.path },
      });
    },
    listUsed: () => ({
      inputs: sortedBy(readFiles.values(), ({ kind, path }) => `${kind}\0${path}`),
      remarks: sortedBy(
        [...remarks.values(), ...warnOfUnusedColumns()],
        ({ path }) => path ?? null,
        ({ code }) => code,
        ({ message }) => message,
      ),
    }),
  };
}
