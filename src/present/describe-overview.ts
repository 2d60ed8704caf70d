/** Puts into words what a report opens with: its window, its key figures with their trends, and its next steps. */
import { sum } from 'd3-array';
import { millisecondsInWeek } from 'date-fns/constants';
import { parseISO } from 'date-fns/parseISO';
import { listForgeNames, listMetrics } from '../analyzers/registry.js';
import { formatIsoTime, getZoneOffset } from '../base/calendar.js';
import { groupedBy } from '../base/order.js';
import { formatCount, shortenId } from '../base/readable.js';
import type { MetricDeclaration } from '../metrics/index.js';
import type { Figure, Overview } from '../model/results/document.js';
import { FORGE_URL, isKnownForge, type ForgeAddress } from '../model/results/links.js';
import { listShownSteps } from '../model/results/next-steps.js';
import type { Report, Subject } from '../model/results/report.js';
import { describeWhere, findStoredWhere } from '../model/selection/where.js';
import { getPeriodUnit, listSeriesPoints } from '../model/results/series.js';

const MAX_KEY_FIGURES = 6;

type DeclaredFigure = Figure & NonNullable<MetricDeclaration['keyFigure']>;

/** The option is preferred to the export, which may be a fork's. */
export function findForgeAddress(report: Report): ForgeAddress | undefined {
  const [url, host] = [report.subject.options.forge_url, report.subject.forge_host];
  // A stored report can be edited, so its address is checked again before it becomes a link.
  const [, origin, path] = FORGE_URL.exec(typeof url === 'string' ? url : '') ?? [];
  if (origin !== undefined) return { origin, repository: path };
  const names = listForgeNames(report);
  return host && isKnownForge(host)
    ? { origin: `https://${host}`, repository: names.length === 1 ? names[0] : undefined }
    : undefined;
}

/** Returns the name of the one repository that the report is about, if its options or its export give it. */
export function findRepositoryName(report: Report): string | undefined {
  const names = listForgeNames(report);
  return findForgeAddress(report)?.repository ?? (names.length === 1 ? names[0] : undefined);
}

/** Gives a bound as a day if it is that day's first or last moment, and otherwise to the minute. */
function formatBound(bound: string, tz: string, edge: '00:00:00' | '23:59:59'): string {
  const instant = parseISO(bound).getTime();
  const local = formatIsoTime(instant + getZoneOffset(tz, instant));
  return local.slice(11, 19) === edge ? local.slice(0, 10) : local.slice(0, 16).replace('T', ' ');
}

function describeWindow({ since, cutoff, tz, commit, from, options }: Subject): string {
  const start = since && formatBound(since, tz, '00:00:00');
  const end = cutoff && formatBound(cutoff, tz, '23:59:59');
  const weeks =
    since && cutoff ? (parseISO(cutoff).getTime() - parseISO(since).getTime()) / millisecondsInWeek : NaN;
  // A change of the clocks makes a week an hour longer or shorter.
  const length =
    weeks > 0.9 && Math.abs(weeks - Math.round(weeks)) < 0.01
      ? `${formatCount(Math.round(weeks), 'week')}, `
      : '';
  const range = from ? `Commits after ${shortenId(from)}` : 'All history';
  const period = start
    ? `${end ? `${length}${start} to ${end}` : `Since ${start}`} (${tz})`
    : `${range}${end ? ` up to ${end} (${tz})` : ''}`;
  const after = start && from ? `, after commit ${shortenId(from)}` : '';
  const where = findStoredWhere(options);
  const filters = [
    ...(where ? [`Only the records where ${describeWhere(where)} are counted.`] : []),
    ...(typeof options.pr_author === 'string'
      ? [`Only the pull requests of ${options.pr_author} are counted.`]
      : []),
  ];
  return [`${period}${after}${commit ? `, at commit ${shortenId(commit)}` : ''}.`, ...filters].join(' ');
}

/** `figures` are those of the report's sections, in order. Only a figure with a value can be a key figure. */
function chooseKeyFigures(figures: readonly Figure[]): DeclaredFigure[] {
  const declared = new Map(listMetrics().map(({ id, keyFigure }) => [id, keyFigure]));
  const candidates = figures.flatMap((figure) => {
    const key = declared.get(figure.id);
    return key && figure.value !== null ? { ...figure, ...key } : [];
  });
  return groupedBy(candidates, ({ rank }) => rank)
    .flatMap(([, sameRank]) => sameRank.slice(0, 1))
    .slice(0, MAX_KEY_FIGURES);
}

/** A commit that lands in a later period than it was committed in is in no period, and nor is a later revert. */
function describeGapsInTrends(report: Report, figures: readonly DeclaredFigure[]): string[] {
  const gaps = figures
    .flatMap(({ trendRestsOn }) => trendRestsOn ?? [])
    .flatMap(({ id, noun }) => {
      const points = listSeriesPoints(report, id);
      const gap = (report.metrics[id]?.value ?? 0) - sum(points, ({ value }) => value);
      return points.length > 1 && gap > 0 ? formatCount(gap, noun) : [];
    });
  const list = [gaps.slice(0, -1).join(', '), gaps.at(-1)].filter(Boolean).join(' and ');
  const reason = 'because each period counts only what had landed or shown by its end';
  return gaps.length > 0 ? [`The trends lack ${list}, ${reason}.`] : [];
}

export function describeOverview(
  report: Report,
  figures: readonly Figure[],
  unknown: readonly string[],
): Overview {
  const chosen = chooseKeyFigures(figures);
  const cautions = chosen.flatMap(({ listCautions }) => listCautions?.(report) ?? []);
  return {
    window: describeWindow(report.subject),
    keyFigures: chosen.map((figure) => ({ ...figure, trend: listSeriesPoints(report, figure.id) })),
    cautions: [...cautions, ...describeGapsInTrends(report, chosen)].join(' '),
    every: getPeriodUnit(report),
    nextSteps: listShownSteps(report),
    unknown,
  };
}
