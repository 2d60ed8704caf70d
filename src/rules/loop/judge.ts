/**
 * The loop rule, which the gate and the audit share. Each iteration is judged only by itself and the earlier ones, so
 * an audit shows what the gate would have said at the time.
 */
import type { Iteration, Loop } from '../../model/loops/iteration.js';
import type { Finding } from '../../model/results/report.js';
import type { Admitted } from '../../base/time.js';
import type { LoopSettings } from '../../options/loop.js';
import { checkInvariants } from './checks/invariants.js';
import { isMissingInput, type CheckResult, type IterationProgress } from './checks/pattern.js';
import { getPattern } from './patterns/table.js';
import { watchScores, type Scoring } from './checks/scores.js';
import { watchStop, type StopSignal, type StopDecision } from './stop.js';
import { watchSymptoms } from './checks/symptoms.js';

export type LoopDecision = StopSignal | 'violated';

export interface JudgedIteration extends StopDecision {
  readonly iteration: Iteration<Admitted>;
  /** Whether the iteration made progress, as the loop's pattern (such as `test-and-fix`) defines it. */
  readonly progress: IterationProgress;
  readonly scoring: Scoring;
  /** The result of each check, by the code of its finding. */
  readonly checks: Readonly<Record<string, CheckResult>>;
  /** The findings of the checks that failed. Any of them stops the loop. */
  readonly violations: readonly Finding[];
  /** Warnings that the loop is going in circles. They do not stop it. */
  readonly symptoms: readonly Finding[];
  /** How many iterations in a row, up to this one, were reverted or skipped. */
  readonly plateau: number;
  /** What the gate decides after this iteration. After one violation, that is `violated` for the rest of the loop. */
  readonly decision: LoopDecision | null;
}

/** Makes a finding that says which loop, iteration and commit it is about. */
export function makeLoopFinding(loop: Loop, { number, commit }: Iteration, code: string): Finding {
  return {
    code,
    ...(loop.name !== null && { loop: loop.name }),
    iteration: number,
    ...(commit && { commit }),
  };
}

/** A check that does not apply, or that the log lacks the input for, gives no finding. */
function listFindings(
  loop: Loop,
  iteration: Iteration,
  checks: Readonly<Record<string, CheckResult>>,
): Finding[] {
  return Object.entries(checks).flatMap(([code, check]) =>
    isMissingInput(check)
      ? []
      : (check ?? []).map((facts) => ({ ...makeLoopFinding(loop, iteration, code), ...facts })),
  );
}

export function judgeIterations(loop: Loop, settings: LoopSettings): JudgedIteration[] {
  const pattern = getPattern(loop.pattern);
  // Each of these four functions remembers the iterations that it was given, so it must get each once, in order.
  const scoreIteration = watchScores(loop.direction, settings);
  const findSymptoms = watchSymptoms();
  const assessProgress = pattern.watch(settings);
  const decideStop = watchStop(pattern, settings);
  let [plateau, rowsInIteration, isViolated] = [0, 0, false];

  return loop.iterations.map((iteration, index) => {
    const scoring = scoreIteration(iteration);
    const { repeats, found: symptoms } = findSymptoms(iteration);
    const progress = assessProgress(iteration, { scoring, repeats });
    // Rows with the same number are several changes in one iteration, unless the pattern works in rounds. There, one
    // number may stand for a whole round.
    const previous = loop.iterations[index - 1];
    const isSameIteration =
      progress.round === undefined &&
      previous?.number === iteration.number &&
      previous.round === iteration.round;
    rowsInIteration = isSameIteration ? rowsInIteration + 1 : 1;
    const checks = Object.assign(
      checkInvariants(iteration, iteration.gate ?? progress.gate, rowsInIteration),
      progress.checks,
    );
    const violations = listFindings(loop, iteration, checks);
    isViolated ||= violations.length > 0;
    plateau = iteration.action === 'revert' || iteration.action === 'skip' ? plateau + 1 : 0;
    const stop = decideStop(iteration, progress);
    const decision = isViolated ? 'violated' : stop.signal;
    return {
      iteration,
      progress,
      scoring,
      checks,
      violations,
      symptoms: listFindings(loop, iteration, symptoms),
      plateau,
      decision,
      ...stop,
    };
  });
}
