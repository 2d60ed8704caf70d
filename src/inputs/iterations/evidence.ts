import type { RecordedLoop } from '../../model/iteration.js';
import type { Sources } from '../sources.js';

export function namesCommits(loops: readonly RecordedLoop[]): boolean {
  return loops.some(({ iterations }) => iterations.some(({ commit }) => commit !== undefined));
}

/** The loops of `--iterations`, checked against the repository if there is one. */
export async function readLoopEvidence({
  settings,
  inputs,
  git,
  window,
  onProgress,
}: Sources): Promise<RecordedLoop[] | undefined> {
  if (settings.iterations === undefined) return undefined;
  onProgress('Reading iterations');
  const { readLoops } = await import('./read.js');
  const loops = await readLoops(inputs, settings.iterations, settings);
  if (loops.length === 0) {
    inputs.remark({ code: 'no-iterations', level: 'warning', message: 'The logs hold no iteration.' });
  }
  if (!git || !namesCommits(loops)) return loops;
  onProgress("Checking iterations' commits");
  const { checkCommits } = await import('./check-commits.js');
  return checkCommits(loops, { ...git, cutoff: window.cutoff, skipMissing: settings.skip_missing });
}
