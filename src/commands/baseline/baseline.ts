/**
 * `recount baseline`: an audit that chooses its own options. It measures all that a clone can show, and adds the
 * next steps. Each choice is an ordinary option, so the report pins it, and `verify` needs to know nothing more.
 */
import { auditEvidence, parseAuditSettings, readEvidence } from '../../audit.js';
import { pickBy } from '../../base/objects.js';
import type { OnProgress } from '../../base/progress.js';
import { createBoundary, parseWindow } from '../../cutoff/boundary.js';
import { rewindHistory, type ReadHistory } from '../../cutoff/history.js';
import { readHistory, type Evidence } from '../../evidence/read.js';
import type { AuditOptions, AuditSettings } from '../../evidence/settings.js';
import { getDefaultRepository } from '../../git/core/location.js';
import { findRepositoryName } from '../../git/repository-name.js';
import { withRepository } from '../../git/repository.js';
import { addPullRequestAttempts } from '../../inputs/attempts/evidence.js';
import { canAllBeAttempts } from '../../inputs/attempts/pull-requests.js';
import type { Report } from '../../model/results/report.js';
import { withRows, type AuditWithRows } from '../audit/audit-with-rows.js';
import { listBaselineSuggestions } from './suggestions.js';
import { chooseWindow } from './window.js';

const GIT_AI_NOTES = 'refs/notes/ai';

/** Chooses the window from the history of the branch, or of the pinned commit. */
function chooseBounds(history: ReadHistory, settings: AuditSettings): AuditOptions {
  const window = parseWindow(settings);
  const snapshot = rewindHistory(history, createBoundary(window));
  // The last whole week usually ends before the snapshot, so even a pinned commit has to be rewound to it.
  return { ...chooseWindow(snapshot, window), ref: history.tip ?? undefined, snapshot: undefined };
}

/**
 * Returns the settings, with those of a baseline filled in wherever the user gave none. If the history had to be read
 * to choose the window, it is returned too.
 */
function completeSettings(
  options: AuditOptions,
  onProgress?: OnProgress,
): Promise<[AuditSettings, ReadHistory | undefined]> {
  const given = parseAuditSettings(options);
  const repo = given.repo ?? getDefaultRepository();
  return withRepository(repo, given.engine, async (repository) => {
    const defaults: AuditOptions = {
      lines: true,
      tests: true,
      tasks: true,
      every: 'week',
      next_steps: true,
      title: (await findRepositoryName(repository)) || undefined,
      notes: (await repository.hasRef(GIT_AI_NOTES)) ? GIT_AI_NOTES : undefined,
    };
    const hasStart = given.since !== undefined || given.from !== undefined;
    const ref = given.snapshot ?? given.ref;
    const history = hasStart ? undefined : await readHistory(repository, { ref }, { onProgress });
    const settings = parseAuditSettings({
      ...defaults,
      ...pickBy(options, (value) => value !== undefined),
      ...(history && chooseBounds(history, given)),
      repo,
    });
    return [settings, history];
  });
}

/**
 * Makes the two choices that must wait until the pull-request export is read: whether to name the repository, and
 * whether to count pull requests as attempts.
 */
function adaptToExport(
  evidence: Evidence,
  settings: AuditSettings,
  { title }: AuditOptions,
): [Evidence, AuditSettings] {
  const { prs, attempts } = evidence.records;
  // A redacted export is meant to be shared without the name of its repository.
  const named = prs?.isRedacted ? { ...settings, title } : settings;
  if (settings.pr_attempts !== undefined || !prs || !canAllBeAttempts(prs.all)) return [evidence, named];
  const records = { ...evidence.records, attempts: addPullRequestAttempts(attempts, settings) };
  return [
    { ...evidence, records },
    { ...named, pr_attempts: true },
  ];
}

/** Like `baseline`, and also returns the records behind the report. */
export async function baselineWithRows(
  options: AuditOptions = {},
  onProgress?: OnProgress,
): Promise<AuditWithRows> {
  const [chosen, history] = await completeSettings(options, onProgress);
  const read = await readEvidence(chosen, onProgress, { findHistory: history && (async () => history) });
  const [evidence, settings] = adaptToExport(read, chosen, options);
  onProgress?.('Computing the figures');
  const result = withRows(auditEvidence(evidence, settings), evidence, settings);
  const suggestions = await listBaselineSuggestions(result.report, settings);
  return { ...result, suggestions: [...result.suggestions, ...suggestions] };
}

export async function baseline(options: AuditOptions = {}, onProgress?: OnProgress): Promise<Report> {
  return (await baselineWithRows(options, onProgress)).report;
}
