/** Picks a pull request's values out of a record by name. Every export format shares these names. */
import { mapValues } from '../../../base/objects.js';
import type { ColumnValues } from '../../../model/prs/pull-request.js';
import { normalizeName, type FieldNames, type Fields } from '../../files/field-names.js';

/**
 * The names accepted for each field. Case, spaces, `_`, `-` and `.` are ignored, so `createdAt` needs no
 * entry.
 */
export const ROW_FIELDS = {
  repository: [
    'repo',
    'repo_full_name',
    'repository_full_name',
    'repository_name_with_owner',
    'base_repo_full_name',
    'repository_url',
    'repo_url',
    'repo_name',
    'repository_name',
  ],
  number: [
    'iid',
    'pr_number',
    'pull_number',
    'pull_request_number',
    'pull_request_key',
    'mr_iid',
    'pr',
    'pr_#',
    '#',
    'no',
  ],
  url: ['html_url', 'web_url', 'pr_url', 'permalink', 'link'],
  id: ['pr_id', 'pull_request_id'],
  node_id: [],
  author: [
    'user',
    'author_login',
    'user_login',
    'author_username',
    'created_by',
    'opened_by',
    'creator',
    'login',
    'username',
    'pr_author',
    'author_name',
  ],
  author_type: ['author_typename', 'user_type'],
  author_is_bot: ['user_is_bot'],
  created_at: [
    'created',
    'created_on',
    'created_date',
    'date_created',
    'creation_date',
    'created_time',
    'opened_at',
    'opened',
    'pr_created_at',
  ],
  merged_at: [
    'merged_on',
    'merged_date',
    'merge_date',
    'date_merged',
    'merged_time',
    'pr_merged_at',
    'pull_request_merged_at',
  ],
  closed_at: ['closed_on', 'closed_date', 'close_date', 'date_closed', 'closed_time', 'pr_closed_at'],
  updated_at: ['updated', 'updated_on', 'updated_date', 'last_updated'],
  merged: ['is_merged'],
  closed: [],
  state: ['status'],
  is_draft: ['draft', 'work_in_progress'],
  merged_by: ['merged_by_login', 'merger', 'merge_user', 'merged_by_name'],
  merged_by_type: ['merged_by_typename'],
  merged_by_is_bot: [],
  merge_commit: ['merge_commit_sha', 'merge_commit_oid'],
  head_commit: ['head_ref_oid', 'head_sha', 'diff_head_sha', 'head_commit_sha'],
  commit_count: ['commits', 'commits_count', 'commits_total_count'],
  lines_added: ['additions', 'insertions', 'added_lines', 'lines_inserted'],
  lines_removed: ['deletions', 'lines_deleted', 'deleted_lines', 'removed_lines'],
  closed_issues: ['closing_issues_references', 'closing_issues', 'closes_issues'],
  base_branch: ['base_ref_name', 'base_ref', 'target_branch', 'base'],
  head_branch: ['head_ref_name', 'head_ref', 'source_branch', 'head', 'branch'],
  title: ['pr_title'],
  labels: ['label', 'label_names'],
  body: ['description'],
  marks: [],
  reviews: [],
  reviews_complete: [],
  events: ['timeline_items', 'timeline'],
} satisfies FieldNames;

type RowValues = Partial<Record<keyof typeof ROW_FIELDS, unknown>>;

/**
 * A pull request's values under recount's names, not yet checked. Undefined means that the record has no such
 * field.
 */
export type RawRow = Readonly<RowValues> & {
  readonly recountFields?: RecountFields | undefined;
  readonly columns?: ColumnValues | undefined;
  /** Set by a format whose pull request has ended, but that has no time for that. */
  readonly isEndUndated?: boolean;
};

/**
 * Fields that only recount's own rows and format readers may set. In any other file, these names may mean
 * something else.
 */
export interface RecountFields {
  readonly key?: unknown;
  readonly host?: unknown;
  readonly created_undated?: unknown;
  readonly landed_by_bot?: unknown;
  readonly export_incomplete?: unknown;
  readonly isRedacted?: boolean;
  readonly earlier?: readonly RawRow[] | undefined;
}

function isNameFor(field: 'closed_at' | 'updated_at', key: string): boolean {
  return [field, ...ROW_FIELDS[field]].some((name) => normalizeName(name) === normalizeName(key));
}

/** Returns a function that reads records with these keys, in this order. `keysByField` says which key holds each field. */
export function createRawRowReader(
  recordKeys: readonly string[],
  keysByField: ReadonlyMap<string, string>,
  readColumns?: (record: Fields) => ColumnValues,
): (record: Fields) => RawRow {
  const keys = Object.fromEntries(keysByField);
  // For a forge with no merge time, `--columns` points merged_at at the close or update time. That column
  // then keeps its own meaning too.
  const { merged_at: mergeKey = '' } = keys;
  if (isNameFor('updated_at', mergeKey)) keys.updated_at ??= mergeKey;
  if (isNameFor('updated_at', mergeKey) || isNameFor('closed_at', mergeKey)) keys.closed_at ??= mergeKey;
  // A field that the records lack gets a position past their last cell.
  const findPosition = (key?: string): number =>
    key === undefined ? recordKeys.length : recordKeys.indexOf(key);
  const at = mapValues(ROW_FIELDS, (_names, field) => findPosition(keys[field])) as Record<
    keyof RowValues,
    number
  >;
  // A literal is built several times faster than an object that a loop fills, and every layout gives the same shape.
  return (record): Required<RowValues> & RawRow => {
    const cells = Object.values(record);
    return {
      repository: cells[at.repository],
      number: cells[at.number],
      url: cells[at.url],
      id: cells[at.id],
      node_id: cells[at.node_id],
      author: cells[at.author],
      author_type: cells[at.author_type],
      author_is_bot: cells[at.author_is_bot],
      created_at: cells[at.created_at],
      merged_at: cells[at.merged_at],
      closed_at: cells[at.closed_at],
      updated_at: cells[at.updated_at],
      merged: cells[at.merged],
      closed: cells[at.closed],
      state: cells[at.state],
      is_draft: cells[at.is_draft],
      merged_by: cells[at.merged_by],
      merged_by_type: cells[at.merged_by_type],
      merged_by_is_bot: cells[at.merged_by_is_bot],
      merge_commit: cells[at.merge_commit],
      head_commit: cells[at.head_commit],
      commit_count: cells[at.commit_count],
      lines_added: cells[at.lines_added],
      lines_removed: cells[at.lines_removed],
      closed_issues: cells[at.closed_issues],
      base_branch: cells[at.base_branch],
      head_branch: cells[at.head_branch],
      title: cells[at.title],
      labels: cells[at.labels],
      body: cells[at.body],
      marks: cells[at.marks],
      reviews: cells[at.reviews],
      reviews_complete: cells[at.reviews_complete],
      events: cells[at.events],
      columns: readColumns?.(record),
    };
  };
}
