import type { RecordedLedger } from '../model/ledger.js';
import type { Entry, RecordedRun } from '../model/run.js';
import type { Sources } from './sources.js';

/** The run reports of `--runs`, and the forge's records among them. */
export async function readLedgerEvidence({
  settings,
  window,
  inputs,
  git,
  onProgress,
}: Sources): Promise<RecordedLedger | undefined> {
  if (settings.runs === undefined) return undefined;
  const [{ checkRun, readRuns }, { FORGE_COLUMNS, forgeReader }] = await Promise.all([
    import('./runs/read.js'),
    import('./forge/read.js'),
  ]);
  const [repository, forge] = [git?.repository, forgeReader()];
  const read = await readRuns(inputs, settings.runs, {
    repository,
    keys: settings.keys,
    takeOther: forge.take,
    otherFields: FORGE_COLUMNS,
    onProgress,
  });
  if (read.length === 0) {
    const message =
      '--runs holds no run report. Workflow runs, deployments and issue events only bear on those.';
    inputs.remark({ code: 'no-run-reports', level: 'warning', message });
  }

  // What git is asked depends on the run's contract and base, which a line from after the cutoff must not change.
  const isLate = ({ knownAt }: Entry): boolean => (knownAt ?? -Infinity) > (window.cutoff ?? Infinity);
  const runs: RecordedRun[] = [];
  for (const run of read) {
    const [late, entries] = [run.entries.filter(isLate), run.entries.filter((entry) => !isLate(entry))];
    const early = { ...run, entries, attestations: [] };
    const checked = late.length > 0 ? await checkRun(early, { repository, keys: [] }) : early;
    runs.push({ ...run, entries: [...checked.entries, ...late] });
  }
  return { runs, forge: forge.taken((remark) => inputs.remark(remark)) };
}
