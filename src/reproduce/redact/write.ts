import { mkdir, mkdtemp, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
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

function* textOf(prs: readonly ExportedPullRequest[], isArray: boolean): Generator<string> {
  const between = isArray ? ',\n' : '\n';
  if (isArray) yield '[\n';
  for (let at = 0; at < prs.length; at += ROWS_A_WRITE) {
    const rows = prs.slice(at, at + ROWS_A_WRITE).map(rowText);
    yield (at === 0 ? '' : between) + rows.join(between);
  }
  yield isArray ? '\n]\n' : '\n';
}

/** Writes the rows aside, and moves them into place only once `accept` has read them and not thrown. */
export async function writeAccepted<T>(
  out: string,
  prs: readonly ExportedPullRequest[],
  accept: (draft: string) => Promise<T>,
): Promise<T> {
  await mkdir(dirname(out), { recursive: true });
  const staging = await mkdtemp(join(dirname(out), '.recount-'));
  try {
    const draft = join(staging, basename(out));
    await writeFile(draft, textOf(prs, /\.json$/i.test(out) || prs.length === 0), { flush: true });
    const result = await accept(draft);
    await rename(draft, out);
    return result;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
