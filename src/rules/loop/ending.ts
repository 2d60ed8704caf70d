/**
 * Judges a whole loop, and how it ended: it should stop when its stop signal says so, and neither before nor after.
 */
import type { Loop } from '../../model/loops/iteration.js';
import { formatCount } from '../../base/readable.js';
import type { Finding } from '../../model/results/report.js';
import type { LoopSettings } from '../../options/loop.js';
import { makeLoopFinding, judgeIterations, type JudgedIteration } from './judge.js';
import type { Pattern, FindingWording } from './checks/pattern.js';
import { getPattern } from './patterns/table.js';

const EXITS_BY_SIGNAL = {
  converged: 'success',
  stalled: 'stall',
  budget: 'budget',
  continue: 'none',
} as const;

export type LoopExit = (typeof EXITS_BY_SIGNAL)[keyof typeof EXITS_BY_SIGNAL];

export const ENDING_FINDINGS: Readonly<Record<string, FindingWording>> = {
  'stopped-early': {
    meaning:
      'The log ends with no success, stall or spent budget. If there was a budget, give --max-iterations or --max-cost.',
    describe: () => 'is the last, yet nothing says to stop: the loop stopped early, or is still running',
  },
  'ran-past-convergence': {
    meaning: 'The loop went on after its stop signal.',
    describe: ({ iterations }) =>
      `gave the stop signal, and was followed by ${formatCount(Number(iterations), 'more iteration')}`,
  },
};

export interface JudgedLoop {
  readonly loop: Loop;
  readonly pattern: Pattern;
  readonly steps: readonly JudgedIteration[];
  readonly last: JudgedIteration;
  /** The index of the iteration at which the loop converged, if it did. */
  readonly convergence: number | undefined;
  /** Why the loop ended. Null if the log does not have what is needed to tell. */
  readonly exit: LoopExit | null;
  /** The findings about how the loop ended. */
  readonly endingFindings: readonly Finding[];
}

/**
 * Lists the iterations, with their indexes, after which the loop could have stopped. In a round, that is only the
 * last.
 */
export function listRoundEnds(iterations: readonly JudgedIteration[]): [number, JudgedIteration][] {
  return [...iterations.entries()].filter(
    ([index, { progress }]) =>
      progress.round === undefined || progress.round !== iterations[index + 1]?.progress.round,
  );
}

/**
 * The first time that a goal is met counts. A plateau is only a guess that nothing more will come, so it counts only
 * if no later iteration made progress.
 */
function findConvergence(iterations: readonly JudgedIteration[], pattern: Pattern): number | undefined {
  const lastProgress = pattern.isPlateau ? iterations.findLastIndex(({ idle }) => idle === 0) : -1;
  return listRoundEnds(iterations).find(
    ([index, { signal }]) => index > lastProgress && signal === 'converged',
  )?.[0];
}

export function judgeLoop(loop: Loop, settings: LoopSettings): JudgedLoop {
  const pattern = getPattern(loop.pattern);
  const iterations = judgeIterations(loop, settings);
  const last = iterations.at(-1);
  if (!last) throw new Error('A loop has no iterations. The cutoff should have removed it.');
  const convergence = findConvergence(iterations, pattern);
  const ending: Finding[] = [];
  const converged = iterations[convergence ?? -1];
  if (convergence !== undefined && converged && converged !== last) {
    const extraCount = iterations.length - 1 - convergence;
    ending.push({
      ...makeLoopFinding(loop, converged.iteration, 'ran-past-convergence'),
      iterations: extraCount,
    });
  }
  // A loop that stops after a violation has obeyed the gate, and did not stop early.
  if (last.signal === 'continue' && last.violations.length === 0) {
    ending.push(makeLoopFinding(loop, last.iteration, 'stopped-early'));
  }
  return {
    loop,
    pattern,
    steps: iterations,
    last,
    convergence,
    exit: last.signal && EXITS_BY_SIGNAL[last.signal],
    endingFindings: ending,
  };
}
