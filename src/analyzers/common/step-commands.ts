/** Writes the commands of next steps. Each can be pasted into a shell in the audited repository. */
import { isDeepStrictEqual } from 'node:util';
import { quote } from 'shlex';
import { getOwn } from '../../base/objects.js';
import { shortenId } from '../../base/readable.js';
import { EVIDENCE_KINDS, listFileOptions, type EvidenceName } from '../../evidence/kinds.js';
import { auditOptions } from '../../evidence/settings.js';
import { listMetricEvidence, listMetricOptions, type MetricDeclaration } from '../../metrics/index.js';
import type { DraftReport } from '../../metrics/next-step.js';
import type { Json, Subject } from '../../model/results/report.js';
import { OWNER_PLACEHOLDER } from '../../model/runs/gate-paths.js';
import { findStoredWhere, listTerms, type Where } from '../../model/selection/where.js';
import { TEST_POLICY_PATH } from '../../model/tests/test-policy.js';
import { readingOptions } from '../../options/reading.js';

/** The options that `baseline` switches on by itself. */
const BASELINE_SWITCHES = ['lines', 'tests', 'tasks', 'pr_attempts', 'next_steps'];

/** Only an exclusion of one field can be typed as a flag. One that combines several fields needs a config. */
function listWhereFlags(where: Where = {}): string[] {
  const toList = (values: readonly string[]): string =>
    values.map((value) => value.replaceAll(',', '\\,')).join(',');
  const exclusions = (where.not ?? []).map(listTerms).filter((terms) => terms.length === 1);
  return [
    ...listTerms(where).map(([field, values]) => `${field}=${toList(values)}`),
    ...exclusions.flat().map(([field, values]) => `${field}!=${toList(values)}`),
  ].flatMap((term) => `--where ${quote(term)}`);
}

function formatFlag(option: string, value: Json | undefined): string[] {
  const flag = `--${option.replaceAll('_', '-')}`;
  if (typeof value === 'boolean') return value ? [flag] : [];
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object')
    return [`${flag}${String(value).startsWith('-') ? '=' : ' '}${quote(String(value))}`];
  if (Array.isArray(value)) return value.flatMap((item: Json) => formatFlag(option, item));
  // Of the options that are maps, only `columns` can be typed as pairs.
  const pairs = option === 'columns' ? Object.entries(value) : [];
  return pairs.flatMap(([field, header]) =>
    typeof header === 'string' ? formatFlag(option, `${field}=${header}`) : [],
  );
}

/** Returns the flags that give another command the report's files of these kinds, and its values of these options. */
export function listEvidenceFlags(
  { inputs, options, tz }: Subject,
  kinds: readonly EvidenceName[],
  optionNames: readonly string[],
): string[] {
  const files = listFileOptions(kinds).flatMap((option) => {
    const paths = inputs.flatMap(({ kind, path, folder }) => (kind === option ? (folder ?? path) : []));
    return formatFlag(option, [...new Set(paths)]);
  });
  const defaults: Readonly<Record<string, unknown>> = auditOptions.parse({});
  const flags = [...new Set([...optionNames, ...Object.keys(readingOptions)])].flatMap((option) => {
    const value = option === 'tz' ? tz : getOwn(options, option);
    return option === 'catalogue' || isDeepStrictEqual(value, defaults[option])
      ? []
      : formatFlag(option, value);
  });
  return [...files, ...flags];
}

/** Only a report whose commit was pinned with `--snapshot` can have these remarks. */
const REMARKS_OF_PINNED = ['snapshot-after-cutoff', 'window-after-snapshot'];

/**
 * Returns the flags that choose the same commits, window and records as the report. `--ref` says that the branch was
 * still on its commit at the cutoff. With `--snapshot`, any quiet weeks at the end would become unknown.
 */
function listSelectionFlags({ commit, from, since, cutoff, options, remarks }: Subject): string[] {
  const needsPin = remarks.some(({ code }) => REMARKS_OF_PINNED.includes(code));
  return [
    ...formatFlag(needsPin ? 'snapshot' : 'ref', commit && shortenId(commit)),
    ...formatFlag('from', from && shortenId(from)),
    ...formatFlag('since', since),
    ...formatFlag('cutoff', cutoff),
    ...listWhereFlags(findStoredWhere(options)),
  ];
}

/** Returns the flags that give `baseline` the report's files of these kinds, and the options that the user chose. */
function listChosenFlags(
  subject: Subject,
  kinds: readonly EvidenceName[],
  leftOut: readonly string[] = [],
): string[] {
  const { options } = subject;
  const chosen = Object.keys(options).filter(
    (option) =>
      ![...BASELINE_SWITCHES, ...leftOut, 'title', 'catalogue_version'].includes(option) &&
      !(option === 'every' && options.every === 'week'),
  );
  return listEvidenceFlags(subject, kinds, chosen);
}

const ALL_KINDS = EVIDENCE_KINDS.map(({ name }) => name);

/** Returns the command that measures this baseline again. `newExport` replaces its files of pull requests. */
export function formatBaselineCommand(subject: Subject, newExport?: string): string {
  return [
    'recount baseline',
    ...listSelectionFlags(subject),
    ...formatFlag('prs', newExport),
    ...listChosenFlags(
      subject,
      ALL_KINDS.filter((name) => !newExport || name !== 'prs'),
    ),
    ...BASELINE_SWITCHES.flatMap((option) =>
      subject.options[option] === false ? `--no-${option.replaceAll('_', '-')}` : [],
    ),
  ].join(' ');
}

/** Returns a baseline of the same commit and files, without the report's window or anything else that narrows it. */
export function formatFullBaselineCommand(subject: Subject): string {
  return [
    'recount baseline',
    ...formatFlag('ref', subject.commit && shortenId(subject.commit)),
    ...listChosenFlags(subject, ALL_KINDS, ['only', 'pr_author']),
  ].join(' ');
}

/** Returns the command that lists the records behind one of the report's metrics, or those of them that `narrower` keeps. */
export function formatExplainCommand(
  id: string,
  metric: MetricDeclaration,
  subject: Subject,
  narrower?: Where,
): string {
  const kinds = listMetricEvidence(metric);
  const used = EVIDENCE_KINDS.filter(({ name }) => kinds.includes(name));
  const options = [...listMetricOptions(metric), ...used.flatMap((kind) => Object.keys(kind.options))];
  return [
    'recount explain',
    id,
    ...listSelectionFlags(subject),
    ...listWhereFlags(narrower),
    ...listEvidenceFlags(subject, kinds, [...options, 'skip_missing']),
  ].join(' ');
}

const listGateFiles = ({ tables }: DraftReport): readonly Readonly<Record<string, Json>>[] =>
  tables['controls.owners']?.rows ?? [];

/** Whether this is the test policy or a workflow named after recount, as `recount init --gates` writes. */
export function isRecountGateFile(path: string): boolean {
  return path === TEST_POLICY_PATH || /^\.github\/workflows\/recount[-.]/.test(path);
}

export function hasGatesSetUp(report: DraftReport): boolean {
  return listGateFiles(report).some(({ path }) => typeof path === 'string' && isRecountGateFile(path));
}

/** Returns `init --gates`, with an owner who already owns a gate file, or else with a placeholder. */
export function formatInitCommand(report: DraftReport, ...flags: string[]): string {
  const [owner = OWNER_PLACEHOLDER] = listGateFiles(report).flatMap(({ owners }) =>
    typeof owners === 'string' ? owners.split(' ') : [],
  );
  return ['recount init --gates', ...formatFlag('owner', owner), ...flags].join(' ');
}
