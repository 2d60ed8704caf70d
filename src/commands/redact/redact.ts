/**
 * `recount redact`: writes a copy of a pull-request export that can be shared, with pseudonyms for names and
 * no free text. It audits the copy before keeping it, to make sure that the figures stay the same.
 */
import { isDeepStrictEqual } from 'node:util';
import { buildReport, parseAuditSettings, readEvidence } from '../../audit.js';
import { invalid, refused } from '../../base/errors.js';
import { sortedBy } from '../../base/order.js';
import type { OnProgress } from '../../base/progress.js';
import { formatCount } from '../../base/readable.js';
import type { Evidence } from '../../evidence/read.js';
import type { AuditSettings } from '../../evidence/settings.js';
import { getRowKey } from '../../model/prs/pull-request.js';
import { EXPORT_INCOMPLETE, listIncompleteMarks } from '../../model/results/incomplete.js';
import type { Report, Row } from '../../model/results/report.js';
import type { Verdict } from '../../model/results/verdict.js';
import { parseOptions } from '../../options/parse.js';
import { warnOfUnmatchedAccounts } from '../../rules/identity/unmatched.js';
import { checkFile, replaceFileAfter } from '../../writing/file.js';
import { locateInputs } from '../reports/input-paths.js';
import {
  findLogins,
  findRequestedNames,
  isRenamedLogin,
  listAliases,
  listLoginsInCommits,
} from './aliases.js';
import {
  CHANGES_TABLE,
  describePossibleChanges,
  listChanges,
  summariseChanges,
  warnOfLoginsInCommits,
} from './changes.js';
import { formatRedactedFile, isRedactedFile } from './file.js';
import { redactOptions, sharedWithAudit, type RedactOptions } from './options.js';
import { createPseudonyms } from './pseudonyms.js';
import { loadRedactionKey } from './redaction-key.js';
import { createRedactor } from './rows.js';
import { listRedactionWarnings, WHAT_REDACTION_REVEALS } from './warnings.js';

const NOT_REDACTED = { message: 'it exists, and is not a file that recount redacted' };

const ACCOUNT_OPTIONS = ['shared_accounts', 'human_accounts', 'bot_accounts'] as const;

function checkSameFigures(before: Report, after: Report): void {
  const changed = Object.keys({ ...before.metrics, ...after.metrics }).filter(
    (id) => !isDeepStrictEqual(before.metrics[id], after.metrics[id]),
  );
  if (changed.length === 0) return;
  throw invalid({
    code: 'figures-would-change',
    message: `the redacted rows give another ${changed.join(', ')}, so nothing was written`,
    remedy:
      'If the exports have different fields, redact each to a file of its own. Otherwise this is a bug in recount.',
  });
}

/**
 * Refuses to lose the mark of an incomplete export. The rows carry that mark, so a file with no rows has
 * none.
 */
function checkStillMarked(before: Report, after: Report): void {
  const [mark] = listIncompleteMarks(before.subject.remarks);
  if (!mark || listIncompleteMarks(after.subject.remarks).length > 0) return;
  throw refused({
    code: EXPORT_INCOMPLETE,
    message: 'the export is incomplete, and holds no pull request, so nothing was written',
    remedy: 'Export it again.',
    place: { path: mark.path ?? '' },
  });
}

interface OriginalAudit {
  readonly evidence: Evidence;
  readonly settings: AuditSettings;
  /** The report of the export alone, without the repository. */
  readonly report: Report;
}

interface DraftComparison {
  readonly sha256: string;
  readonly metricCount: number;
  readonly changes: readonly Row[];
}

/**
 * Audits the redacted draft. If its metrics differ from the export's, that is an error. If they differ only
 * when the repository is included, the changes are listed.
 */
async function compareDraft(original: OriginalAudit, settings: AuditSettings): Promise<DraftComparison> {
  const written = await readEvidence(settings);
  const alone = buildReport(written, settings);
  checkSameFigures(original.report, alone);
  checkStillMarked(original.report, alone);
  const { evidence } = original;
  const withRepository = { ...evidence, records: { ...evidence.records, prs: written.records.prs } };
  const [before, after] = evidence.records.history
    ? [buildReport(evidence, original.settings), buildReport(withRepository, settings)]
    : [original.report, alone];
  return {
    sha256: written.inputs[0]?.sha256 ?? '',
    metricCount: Object.keys(after.metrics).length,
    changes: listChanges(before, after),
  };
}

/** Writes a pull-request export without its names and texts, and names each figure that this changes. */
export async function redact(options: RedactOptions, onProgress?: OnProgress): Promise<Verdict> {
  const given = parseOptions(redactOptions, options);
  const { prs: exportPaths, reviews = [], out, force, key_file, pseudonym = [] } = given;
  const namedFiles = [
    ...[...exportPaths, ...reviews].map(({ path }) => path),
    ...(key_file ? [key_file] : []),
  ];
  const writeOptions = { inputs: namedFiles, force, isOwn: isRedactedFile, refusal: NOT_REDACTED };
  await checkFile(out, writeOptions);
  const key = await loadRedactionKey(key_file);
  const { repo, ref, snapshot, ...shared } = sharedWithAudit.parse(given);
  const settings = parseAuditSettings({ ...shared, repo, ref, snapshot, prs: exportPaths, reviews });
  const evidence = await readEvidence(settings, onProgress);
  const prs = evidence.records.prs?.all ?? [];
  const before = buildReport({ ...evidence, records: { prs: evidence.records.prs } }, settings);

  const pseudonyms = createPseudonyms(key, given);
  const aliases = listAliases(prs, pseudonyms);
  const declared = ACCOUNT_OPTIONS.map(
    (option) => [option, (given[option] ?? []).flatMap((login) => findLogins(login, aliases))] as const,
  );
  const renamed = declared.flatMap(([, logins]) => logins.filter(isRenamedLogin));
  const shown = [...new Set([...pseudonym.flatMap((name) => findRequestedNames(name, aliases)), ...renamed])];
  const rows = sortedBy(prs.map(createRedactor(pseudonyms, given)), (pr) => pr.createdAt, getRowKey);

  onProgress?.('Auditing the redacted rows');
  const inputs = [...namedFiles, ...locateInputs(evidence.inputs, settings)];
  const accounts = Object.fromEntries(
    declared.map(([option, logins]) => [
      option,
      [...(given[option] ?? []), ...logins.map((alias) => alias.pseudonym)],
    ]),
  );
  const draftOptions = { ...shared, ...accounts, columns: undefined, encoding: undefined };
  const auditDraft = (draft: string): Promise<DraftComparison> =>
    compareDraft({ evidence, settings, report: before }, parseAuditSettings({ ...draftOptions, prs: draft }));
  const text = formatRedactedFile(out, rows);
  const comparison = await replaceFileAfter(out, text, { ...writeOptions, inputs }, auditDraft);
  const { sha256, metricCount, changes } = comparison;

  const columns = ['kind', 'name', 'pseudonym'];
  const { history, mailmap } = evidence.records;
  const declarationNote =
    'In a config for the redacted file, declare each account by its pseudonym. Keep the login there only if commits name it too.';
  return {
    schema: 'recount.verdict/1',
    check: 'redact',
    outcome: 'pass',
    summary: `Wrote ${formatCount(rows.length, 'pull request')} without titles, bodies, addresses, URLs or head branches. ${summariseChanges(changes, metricCount, evidence.records)}`,
    facts: { File: out, 'SHA-256': sha256 },
    findings: [
      ...listRedactionWarnings(given, key, aliases, before),
      ...warnOfUnmatchedAccounts(given, prs, { history, mailmap: mailmap?.latest }).map((remark) => ({
        ...remark,
      })),
      ...warnOfLoginsInCommits(listLoginsInCommits(evidence.records, given, aliases)),
    ],
    tables: {
      pseudonyms: { title: 'Pseudonyms, for claims and configs', columns, rows: shown },
      ...(changes.length > 0 && { changes: { ...CHANGES_TABLE, rows: changes } }),
    },
    sheet: 'pseudonyms',
    notes: [
      ...describePossibleChanges(evidence.records, aliases),
      ...(renamed.length > 0 ? [declarationNote] : []),
      ...WHAT_REDACTION_REVEALS,
    ],
  };
}
