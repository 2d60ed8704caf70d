import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { toRecountRow } from '../../inputs/prs/formats/recount-row.js';
import { invalid, type RecountError } from '../../model/errors.js';
import type { ExportedPullRequest } from '../../model/pull-request.js';

const ROWS_A_WRITE = 1000;

/** Where a path leads, though its last parts may not exist yet. */
function placeOf(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await placeOf(dirname(path)), basename(path)),
  );
}

/** Redaction cannot be undone, so it never replaces what it reads. */
export async function checkDestination(out: string, sources: readonly string[]): Promise<void> {
  const unfit = (message: string): RecountError =>
    invalid({ code: 'bad-destination', message, remedy: 'Give --out another file.', place: { path: out } });
  const target = await placeOf(resolve(out));
  for (const source of sources) {
    const place = await placeOf(resolve(source));
    if (target === place) throw unfit('the redacted file would replace one that it is made from');
    if (target.startsWith(place + sep))
      throw unfit('it is inside the export, whose rows would then count twice');
  }
  if ((await stat(out).catch(() => undefined))?.isFile() === false) throw unfit('it is not an ordinary file');
}

function rowText(pr: ExportedPullRequest): string {
  const { body: _body, head_branch: _branch, ...row } = toRecountRow(pr);
  return JSON.stringify(row);
}

/** One row a line. No rows are an empty array, which cannot be taken for a failed download. */
export function* fileText(out: string, prs: readonly ExportedPullRequest[]): Generator<string> {
  const isArray = /\.json$/i.test(out) || prs.length === 0;
  const between = isArray ? ',\n' : '\n';
  if (isArray) yield '[\n';
  for (let at = 0; at < prs.length; at += ROWS_A_WRITE) {
    const rows = prs.slice(at, at + ROWS_A_WRITE).map(rowText);
    yield (at === 0 ? '' : between) + rows.join(between);
  }
  yield isArray ? '\n]\n' : '\n';
}
