import {
  isNumericColumn,
  type Document,
  type Figure,
  type Section,
  type ShownTable,
} from '../model/document.js';
import {
  readableCell,
  readableDenominator,
  readableHeading,
  readableNumber,
  readableValue,
} from '../model/readable.js';
import { findingGroups, type FindingGroup } from './findings.js';
import type { Output } from './output.js';
import { printable } from '../model/printable.js';
import { textChart } from './text-chart.js';
import { aligned, clipped, painter, wrapped, type Paint } from './text-layout.js';

interface Page {
  readonly paint: Paint;
  readonly width: number;
  /** How many rows of a table, and findings of a code, are shown. */
  readonly mostRows: number;
  readonly mostFindings: number;
}

type Block = readonly string[];

const LEVEL_COLOURS = { error: 'red', warning: 'yellow', note: 'dim' } as const;
const OUTCOME_COLOURS = { pass: 'green', fail: 'red', unknown: 'yellow' } as const;

function more(hidden: number, { paint }: Page, indent = '  '): Block {
  return hidden > 0 ? [paint('dim', `${indent}… ${readableNumber(hidden)} more in --format json`)] : [];
}

function figuresBlock(figures: readonly Figure[], { paint }: Page): Block {
  const rows = figures
    .filter(({ isMinor }) => !isMinor)
    .map((figure) => [
      figure.label,
      paint(figure.value === null ? 'dim' : 'bold', readableValue(figure.value, figure.unit)),
      figure.value === null ? '' : readableDenominator(figure),
      paint('dim', figure.as_exported && figure.value !== null ? `${figure.id} (as exported)` : figure.id),
    ]);
  return aligned(rows, (column) => column === 1);
}

function gridBlock(table: ShownTable, columns: readonly string[], page: Page): Block {
  const shown = table.rows.slice(0, page.mostRows);
  const widest = Math.max(40, Math.floor((page.width * 2) / columns.length));
  const head = columns.map((column) => page.paint('dim', printable(readableHeading(column))));
  const body = shown.map((row) =>
    columns.map((c) => clipped(readableCell(row, c, table.kinds?.[c]), widest)),
  );
  const isNumeric = (at: number): boolean => isNumericColumn(table, columns[at] ?? '');
  return [...aligned([head, ...body], isNumeric), ...more(table.rows.length - shown.length, page)];
}

function tableBlock(table: ShownTable, page: Page): Block {
  const { brief, chart } = table;
  if (brief === undefined || table.rows.length === 0) return [];
  const lines =
    brief === 'chart' ? (chart ? textChart(table, chart, page.paint) : []) : gridBlock(table, brief, page);
  return lines.length > 0 ? [`  ${printable(table.title)}`, ...lines] : [];
}

function findingsBlock({ code, level, meaning, lines }: FindingGroup, page: Page): Block {
  const count = lines.length > 1 ? ` ×${readableNumber(lines.length)}` : '';
  return [
    `  ${page.paint(LEVEL_COLOURS[level], `${level}: ${printable(code)}`)}${count}`,
    ...(meaning === '' ? [] : wrapped(meaning, page.width, '    ')),
    ...lines.slice(0, page.mostFindings).flatMap((line) => wrapped(line, page.width, '    - ')),
    ...more(lines.length - page.mostFindings, page, '    '),
  ];
}

function sectionBlocks({ title, figures, tables, findings }: Section, page: Page): Block[] {
  return [
    [...(title === '' ? [] : [page.paint('bold', printable(title))]), ...figuresBlock(figures, page)],
    ...tables.map((table) => tableBlock(table, page)),
    findingGroups(findings).flatMap((group) => findingsBlock(group, page)),
  ];
}

function blocks(document: Document, page: Page): Block[] {
  const { paint, width } = page;
  const facts = document.facts.map(([label, text]) => [paint('dim', printable(label)), printable(text)]);
  const title = paint('bold', printable(document.title));
  return [
    [document.outcome ? paint(OUTCOME_COLOURS[document.outcome], title) : title],
    document.headlines.flatMap((sentence) =>
      wrapped(sentence, width, document.kind === 'report' ? '  - ' : '  '),
    ),
    document.warnings.flatMap((text) =>
      wrapped(text, width, '  warning: ').map((line) => paint('yellow', line)),
    ),
    aligned(facts, () => false),
    ...document.sections.flatMap((section) => sectionBlocks(section, page)),
    ...document.notes.map((notes) => [
      paint('bold', printable(notes.title)),
      ...notes.items.flatMap((item) => wrapped(item, width, '  - ')),
    ]),
  ];
}

export const output: Output = ({ document }, { color = false, width = 100 }) => {
  // A report is a summary, with the rest in its files. Anything else is read for its rows.
  const caps =
    document.kind === 'report' ? { mostRows: 6, mostFindings: 3 } : { mostRows: 200, mostFindings: 200 };
  const filled = blocks(document, { paint: painter(color), width, ...caps }).filter(
    (block) => block.length > 0,
  );
  return `${filled.map((block) => block.join('\n')).join('\n\n')}\n`;
};
