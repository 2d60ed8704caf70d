/** Which pull request a row is. */
import { isBlank } from '../files/cells.js';
import { isFields } from '../files/field-names.js';
import type { RawRow } from './raw-row.js';
import { inside, textOf, type Values } from './values.js';

/** Starts the key of a row that has nothing to tell it from another. Such rows are numbered, never merged. */
export const KEYLESS = 'row:';

export interface Identity {
  readonly key: string;
  readonly repository: string | null;
  readonly number: number | null;
}

const HOST = String.raw`^(?:https?://[^/]+/(?:(?:api/v\d/)?repos/(?=[^/]+/[^/]+(?:/pulls/|/issues/|/?$)))?)`;
const PULL_URL = new RegExp(
  String.raw`${HOST}(.+?)(?:/-)?/(?:pulls?|issues|merge_requests|pull-requests)/(\d{1,15})(?:[/?#.]|$)`,
  'i',
);
const REPOSITORY_URL = new RegExp(String.raw`${HOST}|(?:\.git)?/?$`, 'gi');

export function numberedKey(repository: string | null, number: number): string {
  return `${repository?.toLowerCase() ?? ''}#${number}`;
}

/** A repository given as `owner/name`, as a URL, or as a forge's object. */
export function repositoryOf(value: unknown): string | null {
  if (!isFields(value)) return textOf(value)?.trim().replace(REPOSITORY_URL, '') || null;
  const [owner, name] = [textOf(inside(value.owner, 'login')), textOf(value.name)];
  const full = value.nameWithOwner ?? value.full_name ?? value.path_with_namespace ?? value.fullPath;
  return textOf(full) ?? (owner !== null && name !== null ? `${owner}/${name}` : name);
}

/** `outer` is the repository that the enclosing page names. Rows of one repository share one string. */
export function identityReader(values: Values): (raw: RawRow, outer: string | null) => Identity {
  const known = new Map<string, { readonly repository: string | null; readonly prefix: string }>();
  const numbered = (written: string, number: number): Identity => {
    let entry = known.get(written);
    if (!entry) {
      const repository = repositoryOf(written);
      known.set(written, (entry = { repository, prefix: numberedKey(repository, 0).slice(0, -1) }));
    }
    return { key: entry.prefix + number, repository: entry.repository, number };
  };

  return (raw, outer) => {
    const url = typeof raw.url === 'string' && !isBlank(raw.url) ? raw.url : null;
    // The URL comes first: a column called `repo` may lack the owner, and one called `#` may count rows.
    const parts = url === null ? null : PULL_URL.exec(url);
    if (parts) return numbered(parts[1] ?? '', Number(parts[2]));
    const written =
      (typeof raw.repository === 'string' ? raw.repository : repositoryOf(raw.repository)) || outer;
    const number = values.count('number', raw.number);
    if (number !== null) return numbered(written ?? '', number);
    const repository = repositoryOf(written);
    const id = isBlank(raw.id) ? null : textOf(raw.id);
    const key =
      textOf(raw.key) ?? url ?? (id === null ? KEYLESS : `${repository?.toLowerCase() ?? ''}@${id}`);
    return { key: key.startsWith(KEYLESS) ? KEYLESS : key, repository, number };
  };
}
