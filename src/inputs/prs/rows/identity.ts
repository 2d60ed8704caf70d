/** Works out which pull request a row is, and gives it the key by which repeated rows are recognized. */
import { memoize } from '../../../base/memoize.js';
import type { ExportedPullRequest } from '../../../model/prs/pull-request.js';
import { isBlank } from '../../files/cell-values.js';
import { isFields } from '../../files/field-names.js';
import { getProperty } from '../../files/json-values.js';
import type { RawRow } from './raw-row.js';
import { asText, type ValueReaders } from './values.js';

/** The key of a row that has no number, URL or id, until `keyless.ts` adds a suffix that makes it unique. */
export const KEYLESS = 'row:';

export type PullRequestIdentity = Pick<
  ExportedPullRequest,
  'unnumberedKey' | 'repository' | 'number' | 'host' | 'id'
>;

const URL_PREFIX = String.raw`^(?:https?://[^/]+/(?:(?:api/v\d/)?repos/(?=[^/]+/[^/]+(?:/pulls/|/issues/|/?$)))?)`;
const PULL_URL = new RegExp(
  String.raw`${URL_PREFIX}(.+?)(?:/-)?/(?:pulls?|issues|merge_requests|pull-requests)/(\d{1,15})(?:[/?#.]|$)`,
  'i',
);
const REPOSITORY_URL = new RegExp(String.raw`${URL_PREFIX}|(?:\.git)?/?$`, 'gi');

/** Finds the host in a URL. `api.github.com` and `www.github.com` are both `github.com`. */
const HOST_NAME = /^https?:\/\/(?:[^/@]*@)?(?:(?:api|www)\.)?([^/]+?)(?::(?:80|443))?\//i;

/**
 * pandas writes a column of ids that has a gap as decimals, such as `9001.0`. A spreadsheet rounds a long id to
 * `3.10336E+11`, which many pull requests then share, so that counts as no id.
 */
export function readId(value: unknown): string | null {
  const id = isBlank(value) ? null : asText(value);
  if (id === null || typeof value === 'number' || !/^\d+[.,E]/.test(id)) return id;
  return /^\d(?:[.,]\d+)?E\+\d+$/.test(id) ? null : id.replace(/^(\d+)\.0$/, '$1');
}

export function parsePullRequestUrl(url: unknown): { repository: string; number: number } | undefined {
  const [, repository, number] = (typeof url === 'string' && PULL_URL.exec(url)) || [];
  return repository === undefined ? undefined : { repository, number: Number(number) };
}

/**
 * Returns an id that is unique across repositories. An id that equals the number, or is small enough to be
 * one, is not.
 */
function findGlobalId(raw: RawRow, number: number | null): string | undefined {
  const id = readId(raw.node_id) ?? readId(raw.id);
  if (id === null) return undefined;
  return (number === null ? /^\d{1,5}$/.test(id) : id === String(number)) ? undefined : id;
}

/** Builds a key such as `owner/name@9001`, for a row that has an id but no number. */
export function toIdKey(repository: string | null, id: string): string {
  return `${repository?.toLowerCase() ?? ''}@${id}`;
}

/** Reads a repository's name, which may be given as `owner/name`, as a URL, or as a forge's object. */
export function parseRepositoryName(value: unknown): string | null {
  if (!isFields(value)) return asText(value)?.trim().replace(REPOSITORY_URL, '') || null;
  const [owner, name] = [asText(getProperty(value.owner, 'login')), asText(value.name)];
  const full = value.nameWithOwner ?? value.full_name ?? value.path_with_namespace ?? value.fullPath;
  return asText(full) ?? (owner !== null && name !== null ? `${owner}/${name}` : name);
}

/** Identifies a pull request without its repository: two different ones hardly ever share both of these. */
export const getNumberAndCreation = (row: ExportedPullRequest): string => `${row.number} ${row.createdAt}`;

/** `pageRepository` is the repository that the page around the row names, if it names one. */
type ReadIdentity = (raw: RawRow, pageRepository: string | null) => PullRequestIdentity;

export function createIdentityReader(values: ValueReaders): ReadIdentity {
  // These are cached, so that all the rows of one repository share its strings.
  const readRepository = memoize(parseRepositoryName);
  const readHost = memoize((origin: string) => HOST_NAME.exec(origin)?.[1]?.toLowerCase() ?? null);
  const findHost = (url: unknown): string | null =>
    typeof url === 'string' ? readHost(url.slice(0, url.indexOf('/', 'https://'.length) + 1)) : null;

  return (raw, pageRepository) => {
    const url = typeof raw.url === 'string' && !isBlank(raw.url) ? raw.url : null;
    const host = asText(raw.recountFields?.host) ?? findHost(url) ?? findHost(raw.repository) ?? undefined;
    // The URL is preferred: a column called `repo` may lack the owner, and one called `#` may just count
    // rows.
    const fromUrl = url === null ? null : PULL_URL.exec(url);
    const column = typeof raw.repository === 'string' ? raw.repository : parseRepositoryName(raw.repository);
    const repository = readRepository(fromUrl?.[1] ?? (column || pageRepository));
    const number = fromUrl ? Number(fromUrl[2]) : values.count('number', raw.number);
    const unnumberedKey = number === null ? findKeyWithoutNumber(raw, url, repository) : undefined;
    return { unnumberedKey, repository, number, host, id: findGlobalId(raw, number) };
  };
}

function findKeyWithoutNumber(raw: RawRow, url: string | null, repository: string | null): string {
  const id = readId(raw.id) ?? readId(raw.node_id);
  const key = asText(raw.recountFields?.key) ?? url ?? (id === null ? KEYLESS : toIdKey(repository, id));
  return key.startsWith(KEYLESS) ? KEYLESS : key;
}
