import type { Place } from '../../model/errors.js';
import { groupedBy } from '../../model/order.js';
import type { ExportedPullRequest } from '../../model/pull-request.js';
import type { InputRef, Inputs } from '../files/inputs.js';
import { accountReader } from './account.js';
import { completenessRemarks } from './completeness.js';
import { distinct } from './distinct.js';
import { missingField, readExportFile, type ExportFile } from './export-file.js';
import { speltAlike } from './spelling.js';

/** What lies beside an export in its folder. Any other file is read, since skipping a page would lose rows. */
const NOT_DATA =
  /(?:^|\/)(?:\.[^/]*(?:\/.*)?|(?:readme|licen[cs]e|notice|makefile|sha\d*sums)(?:\.txt)?)$|\.(?:md|rst|html?|pdf|png|jpe?g|gif|svg|sh|ps1|py|ipynb|[cm]?[jt]s|ya?ml|toml|graphql|log|sha256)$/i;

/** Some writers leave out nulls, so whether a field exists is a question for the export as a whole. */
function settleMissingFields(files: readonly ExportFile[]): void {
  const hasMergeTimes = files.some((file) => file.hasMergeTimes);
  const hasCloseTimes = files.some((file) => file.hasCloseTimes);
  for (const { path, rows, ...file } of files) {
    const isListWithoutThem = !file.hasMergeTimes && file.hasUnknownOutcomes && rows.length > 1;
    if (isListWithoutThem || (!hasMergeTimes && rows.length > 0)) throw missingField('merged_at', { path });
    if (!hasCloseTimes) continue;
    rows.forEach((row, index) => {
      if (row.closedAt === undefined) rows[index] = { ...row, closedAt: null };
    });
  }
  // A list of issues alone must not pass for a repository with no pull requests.
  const issues = files.find((file) => file.skipped.has('issues'));
  if (issues && !hasMergeTimes) throw missingField('merged_at', { path: issues.source });
}

/** Files of one repository complete each other, like pages or states saved apart, wherever they were named. */
function exportsAmong(sources: readonly (readonly [string, ExportFile[]])[]): ExportFile[][] {
  const subjectOf = ([source, files]: readonly [string, ExportFile[]]): string => {
    const name = files.find((file) => file.rows.length > 0)?.rows[0]?.repository?.toLowerCase();
    const isOne = files.every((file) => file.rows.every((row) => row.repository?.toLowerCase() === name));
    return isOne ? `repository ${name}` : `source ${source}`;
  };
  const groups = sources.length === 1 ? [sources] : groupedBy(sources, subjectOf).map(([, group]) => group);
  return groups.map((group) => group.flatMap(([, files]) => files));
}

/** Every pull request in the named files and folders, once, whatever the order of rows and files. */
export async function readPullRequests(
  inputs: Inputs,
  refs: readonly InputRef[],
): Promise<ExportedPullRequest[]> {
  const account = accountReader();
  const files: ExportFile[] = [];
  for (const file of await inputs.files('prs', refs, (path) => !NOT_DATA.test(path))) {
    files.push(await readExportFile(file, account));
  }
  const sources = groupedBy(files, (file) => file.source);
  for (const [, group] of sources) settleMissingFields(group);

  const placeOf = (row: ExportedPullRequest): Place => {
    const file = files.find(({ path }) => path === row.inputs[0]);
    return { path: file?.path ?? '', line: file?.lines[file.rows.indexOf(row)] };
  };
  const rows = speltAlike(
    distinct(
      files.map((file) => file.rows),
      placeOf,
    ),
  );

  const exports = exportsAmong(sources);
  const exportOf = new Map(exports.flatMap((group) => group.map((file) => [file.path, group] as const)));
  const rowsOf = new Map(
    exports.map((group): [ExportFile[], ExportedPullRequest[]] => [group, exports.length === 1 ? rows : []]),
  );
  for (const row of exports.length === 1 ? [] : rows) {
    for (const group of new Set(row.inputs.map((path) => exportOf.get(path))))
      if (group) rowsOf.get(group)?.push(row);
  }
  for (const [group, own] of rowsOf)
    for (const remark of completenessRemarks(group, own)) inputs.remark(remark);
  return rows;
}
