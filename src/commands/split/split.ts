/**
 * `recount audit --split`: audits the time before an instant and the time from it on, and compares the two. Each side
 * is an ordinary audit, so `verify` can recompute it.
 */
import { auditEvidence, parseAuditSettings, readEvidence } from '../../audit.js';
import { formatIsoTime } from '../../base/calendar.js';
import { parseBound } from '../../base/parse-time.js';
import type { OnProgress } from '../../base/progress.js';
import type { TimeSpan } from '../../base/time.js';
import { parseWindow } from '../../cutoff/boundary.js';
import { EVIDENCE_KINDS } from '../../evidence/kinds.js';
import { findReusableExport, type Evidence } from '../../evidence/read.js';
import { needsRepository, type AuditSettings } from '../../evidence/settings.js';
import { takeSnapshot } from '../../evidence/snapshot.js';
import { findRecordedSpan, rewindFurther } from '../../evidence/windows.js';
import { getDefaultRepository } from '../../git/core/location.js';
import type { Verdict } from '../../model/results/verdict.js';
import { parseOptions } from '../../options/parse.js';
import { withRows, type AuditWithRows } from '../audit/audit-with-rows.js';
import { compareReports } from '../compare/compare.js';
import { parseTarget } from '../compare/targets.js';
import { splitOptions, type SplitOptions } from './options.js';
import { checkLaterWindowIsRecorded, chooseWindows, listSplitNotes } from './windows.js';

export interface SplitAudit {
  readonly verdict: Verdict;
  readonly before: AuditWithRows;
  readonly after: AuditWithRows;
}

/**
 * Reads the evidence for one window, but takes the pull requests from `known` if it can. A pinned snapshot is rewound
 * to the window's end, as a branch would be.
 */
async function readWindow(
  given: AuditSettings,
  { first, last }: TimeSpan,
  known: Evidence | undefined,
  onProgress?: OnProgress,
): Promise<[Evidence, AuditSettings]> {
  const settings = { ...given, since: formatIsoTime(first), cutoff: formatIsoTime(last) };
  const asBranch = { ...settings, ref: given.snapshot ?? given.ref, snapshot: undefined };
  const reused = known && findReusableExport(known.records);
  const evidence = await readEvidence(
    asBranch,
    onProgress,
    reused && { prs: reused, exportInputs: known.exportInputs },
  );
  const { history, prs } = evidence.records;
  if (!history || given.snapshot === undefined) return [evidence, settings];
  // Unlike a branch, a pinned commit says nothing about a window that starts after it.
  const rewound = rewindFurther({ ...history, isBranchTip: false }, parseWindow(settings), prs?.all);
  return [{ ...evidence, records: { ...evidence.records, history: rewound } }, settings];
}

function findSpan(
  { records: { history, prs, attempts, runs } }: Evidence,
  { tz }: AuditSettings,
): TimeSpan | undefined {
  return findRecordedSpan(takeSnapshot({ history, prs, attempts, runs }, { tz }));
}

/** Reads only what it takes to date the evidence. Replaying the history would tell no more, and can be slow. */
function readForDating(settings: AuditSettings, onProgress?: OnProgress): Promise<Evidence> {
  const replaysOff = Object.fromEntries(
    EVIDENCE_KINDS.flatMap(({ switchedOnBy }) => (switchedOnBy ? [[switchedOnBy, undefined]] : [])),
  );
  const repo = settings.repo ?? (needsRepository(settings) ? getDefaultRepository() : undefined);
  return readEvidence({ ...settings, ...replaysOff, repo, only: undefined, every: undefined }, onProgress);
}

/** Returns the two audits, and the verdict that `compare` gives for them. */
export async function auditSplit(options: SplitOptions, onProgress?: OnProgress): Promise<SplitAudit> {
  const { split: splitText, target = [], ...auditOptions } = parseOptions(splitOptions, options);
  const [settings, targets] = [parseAuditSettings(auditOptions), target.map(parseTarget)];
  const window = parseWindow(settings);
  const split = parseBound(splitText, window.tz, 'start');
  const hasBound = window.since !== null || window.cutoff !== null;
  const undivided = hasBound ? undefined : await readForDating(settings, onProgress);
  const windows = chooseWindows(split, window, undivided && findSpan(undivided, settings));

  const earlier = await readWindow(settings, windows[0], undivided, onProgress);
  const later = await readWindow(settings, windows[1], earlier[0], onProgress);
  const recorded = findSpan(...later);
  checkLaterWindowIsRecorded(split, window, recorded);
  const [before, after] = [auditEvidence(...earlier), auditEvidence(...later)];
  const verdict = compareReports(
    { report: before.report, rows: before.getMergeRows() },
    { report: after.report, rows: after.getMergeRows() },
    { targets },
  );
  const notes = [...listSplitNotes(windows, window, recorded), ...(verdict.notes ?? [])];
  return {
    verdict: { ...verdict, notes },
    before: withRows(before, ...earlier),
    after: withRows(after, ...later),
  };
}
