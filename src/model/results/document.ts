/**
 * Defines a document: a report, a verdict or an explanation that has been put into words. The output formats for
 * people draw a document, so they need to know nothing about any analyzer.
 */
import type { Unit } from '../../base/readable.js';
import type { PeriodUnit } from '../../base/time.js';
import type { Chart } from './chart.js';
import type { ForgeAddress } from './links.js';
import type { ShownStep } from './next-steps.js';
import type { Finding, Metric, Table } from './report.js';
import type { SeriesPoint } from './series.js';

/**
 * How a column's cells are shown. A `value` takes its unit from the column `unit` of the same row. `prose` is
 * recount's own wording, which a release may change, so `verify` does not compare it.
 */
export type ColumnKind = Unit | 'text' | 'prose' | 'commit' | 'value';

export type Level = 'error' | 'warning' | 'note';

/** How a table is shown to people. */
export interface TableView {
  readonly title: string;
  /** Columns that are not listed are text. */
  readonly kinds?: Readonly<Record<string, ColumnKind>> | undefined;
  readonly chart?: Chart | undefined;
  /** What a short summary shows of the table: its chart, or these columns. By default it shows nothing. */
  readonly brief?: 'chart' | readonly string[] | undefined;
}

export function isNumericColumn({ kinds }: TableView, column: string): boolean {
  return !['text', 'prose', 'commit'].includes(kinds?.[column] ?? 'text');
}

export interface ShownTable extends Table, TableView {
  readonly id: string;
}

/** A metric's value, together with the texts that explain it. */
export interface Figure extends Metric {
  readonly id: string;
  readonly label: string;
  readonly method: string;
  readonly limit: string;
  /** Whether a short summary may leave it out. */
  readonly isMinor: boolean;
}

export interface ShownFinding {
  readonly finding: Finding;
  readonly level: Level;
  /** What the code means, in one sentence that is the same for each finding with that code. */
  readonly meaning: string;
  readonly message: string;
}

export interface Section {
  readonly id: string;
  readonly title: string;
  /** The document's headlines that are about this section. */
  readonly headlines?: readonly string[];
  readonly figures: readonly Figure[];
  readonly tables: readonly ShownTable[];
  readonly findings: readonly ShownFinding[];
}

export interface Notes {
  readonly title: string;
  readonly items: readonly string[];
  /** Set if the items are command lines. They are shown unbroken, so that they can be pasted. */
  readonly areCommands?: boolean;
}

export interface KeyFigure extends Figure {
  /** Its value in each period. It is empty if the report has no series. */
  readonly trend: readonly SeriesPoint[];
}

/** What a report opens with. */
export interface Overview {
  /** The time, the commit and the records that the report covers, in words. */
  readonly window: string;
  readonly keyFigures: readonly KeyFigure[];
  /** Sentences that must be shown wherever the key figures are. */
  readonly cautions: string;
  /** The length of a trend's periods. */
  readonly every: PeriodUnit | undefined;
  readonly nextSteps: readonly ShownStep[];
  /** The main figures that are unknown although their evidence was given, each with the reason. */
  readonly unknown: readonly string[];
}

export interface Document {
  readonly kind: 'report' | 'verdict' | 'explanation';
  /** The command that produced it, such as `audit` or `gate stall`. */
  readonly name?: string;
  readonly title: string;
  /** Set for a verdict. */
  readonly outcome?: 'pass' | 'fail' | 'unknown';
  /** Set for a report. */
  readonly overview?: Overview | undefined;
  /** Set if commits and pull requests can be shown as links. */
  readonly forge?: ForgeAddress | undefined;
  /** The main results, in plain sentences. */
  readonly headlines: readonly string[];
  /** What was pinned or checked, as pairs of a label and a text. */
  readonly facts: readonly (readonly [string, string])[];
  /** The command that recomputes it. */
  readonly command?: string;
  readonly warnings: readonly string[];
  readonly sections: readonly Section[];
  /** The lists of notes at the end, such as what was not measured. */
  readonly notes: readonly Notes[];
}
