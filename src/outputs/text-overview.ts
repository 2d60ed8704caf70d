/** Lays out, for a terminal, what a report opens with: its key figures and its next steps. */
import { escapeForTerminal } from '../base/printable.js';
import { formatValue } from '../base/readable.js';
import type { Overview } from '../model/results/document.js';
import { readableDenominator } from '../model/results/readable.js';
import { alignColumns, wrapText, type Paint } from './text-layout.js';
import { drawSparkline } from './text-trends.js';

const MAX_PERIODS = 26;

export function formatKeyFigures(
  { keyFigures, cautions, every }: Overview,
  paint: Paint,
  width: number,
): string[] {
  const rows = keyFigures.map((figure) => {
    const points = figure.trend.length > 1 ? figure.trend.slice(-MAX_PERIODS) : [];
    return [
      figure.label,
      paint('bold', formatValue(figure.value, figure.unit)),
      readableDenominator(figure),
      drawSparkline(
        points.map(({ value }) => value),
        points.map(({ partial }) => partial),
        paint,
      ),
    ];
  });
  const periods = Math.max(0, ...keyFigures.map(({ trend }) => trend.length));
  const heading = periods > MAX_PERIODS ? `last ${MAX_PERIODS} ${every}s` : `by ${every}`;
  const head = periods > 1 ? [['', '', '', paint('dim', heading)]] : [];
  return [
    ...alignColumns([...head, ...rows], (column) => column === 1),
    ...(cautions ? wrapText(cautions, width, '  ') : []),
  ];
}

/** A command is never wrapped, so that it can be copied. */
export function formatNextSteps({ nextSteps }: Overview, paint: Paint, width: number): string[] {
  const steps = nextSteps.flatMap(({ action, found, effect, command }, index) => [
    `  ${index + 1}. ${paint('bold', escapeForTerminal(action))}`,
    ...wrapText(`${found} ${effect}`, width, '     '),
    `     ${paint('cyan', escapeForTerminal(command))}`,
  ]);
  return steps.length > 0 ? [paint('bold', 'Next steps'), ...steps] : [];
}
