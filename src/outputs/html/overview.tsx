/** Renders what a report opens with: its key figures, each with its trend, and its next steps. */
import { max } from 'd3-array';
import type { VNode } from 'preact';
import { escapeForTerminal } from '../../base/printable.js';
import { formatValue } from '../../base/readable.js';
import type { KeyFigure, Overview } from '../../model/results/document.js';
import { readableDenominator } from '../../model/results/readable.js';
import { toPercent } from './chart-parts.js';

/** A card has room for this many bars. The section on trends has them all. */
const MAX_PERIODS = 53;

function Trend({ figure: { trend, unit }, every }: { figure: KeyFigure; every: string }): VNode | null {
  const points = trend.slice(-MAX_PERIODS);
  const highest = max(points, ({ value }) => value);
  if (points.length < 2 || !highest) return null;
  const caption = `${points.length < trend.length ? `Last ${points.length} ${every}s` : `By ${every}`}, up to ${formatValue(highest, unit)}`;
  return (
    <>
      <div class="spark" role="img" aria-label={caption}>
        {points.map(({ period, value, partial }) => (
          <span title={`${period}: ${value === null ? 'no value' : formatValue(value, unit)}`}>
            {value !== null && (
              <i class={partial ? 'partial' : 's0'} style={{ height: toPercent(value / highest) }} />
            )}
          </span>
        ))}
      </div>
      <small aria-hidden="true">{caption}</small>
    </>
  );
}

export function KeyFigures({
  overview: { keyFigures, cautions, every },
}: {
  overview: Overview;
}): VNode | null {
  if (keyFigures.length === 0) return null;
  return (
    <>
      <ul class="key-figures">
        {keyFigures.map((figure) => (
          <li>
            <span class="label">{figure.label}</span>
            <span class="amount">
              <b>{formatValue(figure.value, figure.unit)}</b> <small>{readableDenominator(figure)}</small>
            </span>
            {every && <Trend figure={figure} every={every} />}
          </li>
        ))}
      </ul>
      {cautions && <p class="cautions">{cautions}</p>}
    </>
  );
}

export function NextSteps({ overview: { nextSteps } }: { overview: Overview }): VNode | null {
  if (nextSteps.length === 0) return null;
  return (
    <section class="steps" aria-labelledby="next-steps">
      <h2 id="next-steps">Next steps</h2>
      <ol>
        {nextSteps.map(({ action, found, effect, command }) => (
          <li>
            <h3>{escapeForTerminal(action)}</h3>
            <p>{escapeForTerminal(found)}</p>
            <p class="effect">{escapeForTerminal(effect)}</p>
            {/* Each word is a box, so that a line does not break inside a flag. */}
            <code>
              {escapeForTerminal(command)
                .split(/( )/)
                .map((part) => (part === ' ' ? part : <span>{part}</span>))}
            </code>
          </li>
        ))}
      </ol>
    </section>
  );
}
