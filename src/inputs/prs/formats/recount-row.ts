/**
 * Writes and reads recount's own format for pull requests, which `recount redact` produces. A field that the
 * original export lacked is left out, while null means that the field is known to be empty.
 */
import { formatIsoTime } from '../../../base/calendar.js';
import { invalid } from '../../../base/errors.js';
import { getRowKey, type Account, type ExportedPullRequest } from '../../../model/prs/pull-request.js';
import type { Json } from '../../../model/results/report.js';
import { quote } from '../../files/cell-values.js';
import { isFields, type Fields } from '../../files/field-names.js';
import type { RawRow } from '../rows/raw-row.js';
import { isRedactedRow } from '../rows/redacted.js';
import { markComplete, parseList } from '../rows/timeline.js';
import type { ExportFormat, ExportReader } from './format.js';

const SCHEMA_PREFIX = 'recount.pull-request/';
const ROW_SCHEMA = `${SCHEMA_PREFIX}1`;

const getLogin = (account: Account | null): string | null => account?.login ?? null;

/**
 * Converts a pull request to a row. It leaves out `inputs` and `columns`, which describe the file that the
 * row was read from.
 */
export function toRecountRow(pr: ExportedPullRequest): Readonly<Record<string, Json>> {
  const row: Record<string, Json | undefined> = {
    schema: ROW_SCHEMA,
    key: getRowKey(pr),
    repository: pr.repository,
    number: pr.number,
    host: pr.host,
    id: pr.id,
    author: pr.author && getLogin(pr.author),
    created_at: pr.undatedCreation === 'not-exported' ? null : formatIsoTime(pr.createdAt),
    created_undated: pr.undatedCreation,
    merged_at: formatIsoTime(pr.mergedAt),
    closed_at: pr.closedAt === undefined ? undefined : formatIsoTime(pr.closedAt),
    end_undated: pr.isEndUndated,
    updated_at: formatIsoTime(pr.updatedAt),
    state: pr.state,
    is_draft: pr.isDraft,
    landed_by_bot: pr.isLandedByBot,
    merged_by: pr.mergedBy && getLogin(pr.mergedBy),
    merge_commit: pr.mergeCommit,
    head_commit: pr.headCommit,
    commit_count: pr.commitCount,
    lines_added: pr.linesAdded,
    lines_removed: pr.linesRemoved,
    closed_issues: pr.listedIssues,
    base_branch: pr.baseBranch,
    head_branch: pr.headBranch ?? undefined,
    body: pr.body,
    marks: pr.marks,
    reviews: pr.reviews?.map(({ author, at, state, commit, association }) => ({
      author: getLogin(author),
      at: formatIsoTime(at),
      state,
      commit,
      ...(association && { association }),
    })),
    reviews_complete: pr.reviewsComplete,
    events: pr.events?.map(({ kind, at }) => ({ kind, at: formatIsoTime(at) })),
    redacted: pr.isRedacted,
    export_incomplete: pr.isFromIncompleteExport,
    earlier: pr.earlier?.map(toRecountRow),
  };
  return Object.fromEntries(
    Object.entries(row).flatMap(([field, value]) => (value === undefined ? [] : [[field, value]])),
  );
}

function readRecountRow(record: Fields, reader: ExportReader): RawRow {
  const { key, host, created_undated, landed_by_bot, export_incomplete, events } = record;
  const earlierRows = parseList(record.earlier)?.items.filter(isFields);
  const earlier = earlierRows?.map((row) => readRecountRow(row, reader));
  const isRedacted = isRedactedRow(record);
  const recountFields = { key, host, created_undated, landed_by_bot, export_incomplete, earlier, isRedacted };
  return {
    ...reader.toRawRow(record),
    events: markComplete(events) ?? events,
    isEndUndated: record.end_undated === true,
    recountFields,
  };
}

/** Only this format's `key` is used. In any other file, a column called `key` is more likely a ticket's. */
export const recountRow: ExportFormat = {
  matchesKeys: (keys) => keys.has('schema'),
  read(record, reader, context) {
    const { schema } = record;
    if (typeof schema !== 'string' || !schema.startsWith(SCHEMA_PREFIX)) return false;
    if (schema !== ROW_SCHEMA) {
      const message = `this release cannot read rows of ${quote(schema)}`;
      throw invalid({
        code: 'unknown-schema',
        message,
        remedy: 'Upgrade recount.',
        place: reader.getPlace(),
      });
    }
    reader.add(readRecountRow(record, reader), context);
    return true;
  },
};
