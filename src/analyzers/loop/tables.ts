/**
 * Declares the tables on loops: how each one ended, its curve of scores, its checks, and what stopping sooner or
 * later would have saved and lost.
 */
import { columnsOfKind, type TableDeclarations } from '../../metrics/index.js';
import { PATTERN_NAMES } from '../../model/loops/iteration.js';
import type { TableView } from '../../model/results/document.js';
import type { Report, Row } from '../../model/results/report.js';
import type { LoopSettings } from '../../options/loop.js';
import { isMissingInput } from '../../rules/loop/checks/pattern.js';
import { listRoundEnds, type JudgedLoop } from '../../rules/loop/ending.js';
import type { JudgedIteration } from '../../rules/loop/judge.js';
import { getPattern } from '../../rules/loop/patterns/table.js';
import { ITERATION_COLUMNS, tabulateChecks, toIterationRow } from '../../rules/loop/rows.js';
import { getPatience } from '../../rules/loop/stop.js';
import { judgeLoops } from './records.js';

/** The values of `--patience` that the what-if table tries. Patience is how long a loop goes on without progress. */
const PATIENCES = [2, 3, 4, 5, 10, 20, 30, 50];

/**
 * The chart leaves out a reverted score that is further from the best than this many times the loop's total gain,
 * because it would flatten the rest of the curve.
 */
const OUTLIER_FACTOR = 3;

export const listIterationsInWindow = ({ steps, loop }: JudgedLoop): readonly JudgedIteration[] =>
  steps.slice(loop.earlier);

function buildCurve(loops: readonly JudgedLoop[]): Row[] {
  const rows = loops.flatMap((judgedLoop) => {
    const maxDistance = OUTLIER_FACTOR * (judgedLoop.last.scoring.gain || Infinity);
    return listIterationsInWindow(judgedLoop).map((judgement) => {
      const { value = null, standing = null } = judgement.progress;
      const { action, score } = judgement.iteration;
      const distance = value === null || standing === null ? 0 : Math.abs(value - standing);
      const isOutlier = action === 'revert' && value === score && distance > maxDistance;
      return {
        loop: judgedLoop.loop.name,
        ...toIterationRow(judgement),
        value: isOutlier ? null : value,
        standing,
        kept: action === 'keep',
      };
    });
  });
  return rows.map((row, index) => ({ position: index + 1, ...row }));
}

function listExits(loops: readonly JudgedLoop[], settings: LoopSettings): Row[] {
  return loops.map((judgedLoop) => {
    const { loop, pattern, steps, last, convergence, exit } = judgedLoop;
    return {
      loop: loop.name,
      pattern: loop.pattern ?? null,
      patience: loop.pattern ? getPatience(pattern, settings) : null,
      iterations: listIterationsInWindow(judgedLoop).length,
      exit,
      decision: last.decision,
      converged_at: steps[convergence ?? -1]?.iteration.number ?? null,
      best_score: last.scoring.best ?? null,
    };
  });
}

/** Works out where the loop gate would have stopped the loop with each patience, and what that would have lost. */
function replayPatiences(judgedLoop: JudgedLoop, settings: LoopSettings): Row[] {
  const { loop, steps, last } = judgedLoop;
  if (steps.some(({ progress }) => isMissingInput(progress.isProgress))) return [];
  const inUse = getPatience(judgedLoop.pattern, settings);
  const stops = judgedLoop.pattern.waitsInRounds ? listRoundEnds(steps) : [...steps.entries()];
  const hasActions = loop.iterations.some(({ action }) => action !== undefined);
  const patiences = [...new Set([...PATIENCES, inUse])].sort((a, b) => a - b);
  return patiences.map((patience) => {
    const [index, stop] = stops.find(([, { idle }]) => idle >= patience) ?? [steps.length, undefined];
    const saved = steps.slice(Math.max(index + 1, loop.earlier));
    const { gain } = last.progress;
    // Rounding to twelve digits removes the floating-point error of subtracting one score from another.
    const lost =
      gain === undefined ? null : Number((gain - ((stop ?? last).progress.gain ?? 0)).toPrecision(12));
    return {
      loop: loop.name,
      patience,
      stops_at: stop?.iteration.number ?? null,
      iterations_saved: saved.length,
      keeps_lost: hasActions ? saved.filter(({ iteration }) => iteration.action === 'keep').length : null,
      gain_lost: lost,
      gain_lost_share: gain && lost !== null ? Number((lost / gain).toPrecision(12)) : null,
    };
  });
}

const WHAT_IF_COLUMNS = {
  ...columnsOfKind('count', ['patience', 'stops_at', 'iterations_saved', 'keeps_lost']),
  gain_lost: 'number',
  gain_lost_share: 'share',
} as const;

export const listLoopRows = (report: Report): readonly Row[] => report.tables['loop.exits']?.rows ?? [];

function describeCurve(report: Report): Partial<TableView> {
  const [firstLoop, ...others] = listLoopRows(report);
  const { measure } = getPattern(PATTERN_NAMES.find((name) => name === firstLoop?.pattern));
  const isOnlyLoop = others.length === 0;
  return {
    title: isOnlyLoop ? `Convergence: ${measure}` : 'Convergence, one loop after another',
    chart: {
      kind: 'curve',
      x: isOnlyLoop ? 'iteration' : 'position',
      points: 'value',
      line: 'standing',
      marked: 'kept',
    },
    brief: isOnlyLoop ? 'chart' : undefined,
  };
}

export const loopTables: TableDeclarations = {
  'loop.exits': {
    pooling: 'list',
    title: 'How each loop ended',
    columns: {
      loop: 'text',
      pattern: 'text',
      patience: 'count',
      iterations: 'count',
      exit: 'text',
      decision: 'text',
      converged_at: 'count',
      best_score: 'number',
    },
    buildRows: (context) => listExits(judgeLoops(context), context.settings),
    adaptView: (report) =>
      listLoopRows(report).length > 1 ? { brief: ['loop', 'pattern', 'iterations', 'exit', 'decision'] } : {},
  },
  'loop.curve': {
    pooling: 'list',
    title: 'Convergence',
    columns: {
      position: 'count',
      ...columnsOfKind('text', ['loop', ...ITERATION_COLUMNS]),
      ...columnsOfKind('count', ['iteration', 'remaining']),
      ...columnsOfKind('number', ['score', 'value', 'standing']),
      kept: 'text',
    },
    buildRows: (context) => buildCurve(judgeLoops(context)),
    adaptView: describeCurve,
  },
  'loop.checks': {
    pooling: 'list',
    title: 'Checks, by iterations',
    columns: { check: 'text', held: 'count', violated: 'count', unknown: 'count', needs: 'prose' },
    buildRows: (context) => tabulateChecks(judgeLoops(context).flatMap(listIterationsInWindow)).rows,
    brief: ['check', 'held', 'violated', 'unknown', 'needs'],
  },
  'loop.what_if': {
    pooling: 'list',
    title: 'If the loop had stopped after this long without progress',
    columns: { loop: 'text', ...WHAT_IF_COLUMNS },
    buildRows: (context) =>
      judgeLoops(context).flatMap((judgedLoop) => replayPatiences(judgedLoop, context.settings)),
    adaptView(report) {
      const wouldSave = report.tables['loop.what_if']?.rows.some(({ iterations_saved }) => iterations_saved);
      return wouldSave && listLoopRows(report).length === 1 ? { brief: Object.keys(WHAT_IF_COLUMNS) } : {};
    },
  },
};
