/**
 * Says what the next steps cannot, because it depends on where the command was run, or on commits after the cutoff.
 * These sentences are not part of the report, which must be the same in every clone.
 */
import { resolve } from 'node:path';
import { quote } from 'shlex';
import { hasGatesSetUp, isRecountGateFile, listEvidenceFlags } from '../../analyzers/common/step-commands.js';
import { hasErrorCode } from '../../base/errors.js';
import type { AuditSettings } from '../../evidence/settings.js';
import { findCheckoutRoot } from '../../git/engines/git-dir.js';
import { readCommit } from '../../git/history.js';
import { withRepository } from '../../git/repository.js';
import { readGateFiles } from '../../inputs/gate-files/evidence.js';
import { listShownSteps } from '../../model/results/next-steps.js';
import type { Report } from '../../model/results/report.js';

/** Whether the branch has the gates' files by now, although the report's earlier snapshot lacks them. */
async function wereGatesSetUpLater(
  report: Report,
  { repo, engine, ref, snapshot }: AuditSettings,
): Promise<boolean> {
  const proposesGates = listShownSteps(report).some(({ command }) =>
    command.startsWith('recount init --gates'),
  );
  if (!proposesGates || hasGatesSetUp(report)) return false;
  return withRepository(repo, engine, async (repository) => {
    const tip = await readCommit(repository.source, await repository.resolve(snapshot ?? ref ?? 'HEAD'));
    const { files } = await readGateFiles(repository, tip, []);
    return files.some(({ path }) => isRecountGateFile(path));
  }).catch((error: unknown) => {
    if (hasErrorCode(error, 'missing-object')) return false;
    throw error;
  });
}

export async function listBaselineSuggestions(report: Report, settings: AuditSettings): Promise<string[]> {
  const { repo = '.' } = settings;
  const locateClone = (folder: string): string => resolve(findCheckoutRoot(folder) ?? folder);
  const isElsewhere = listShownSteps(report).length > 0 && locateClone(repo) !== locateClone('.');
  const hasUnusedSettings = report.subject.remarks.some(
    ({ code, level }) => level === 'warning' && ['settings-after-cutoff', 'settings-undated'].includes(code),
  );
  const settingsFlags = listEvidenceFlags(report.subject, ['settings'], ['settings_branch']).join(' ');
  return [
    hasUnusedSettings &&
      `No step rests on the settings, which are not from this window. To see what they enforce now, run: recount audit --repo ${quote(repo)} --only controls ${settingsFlags}`,
    (await wereGatesSetUpLater(report, settings)) &&
      'The gates were set up after this window ended, so skip the step that runs `init --gates`.',
    isElsewhere && `To run a step's recount command from this folder, add --repo ${quote(repo)}`,
  ].filter((suggestion) => typeof suggestion === 'string');
}
