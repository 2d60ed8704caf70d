/**
 * The Markdown output, for a pull-request comment or a job summary. It is kept short, and users' text is
 * escaped so that it cannot make a link or mention anyone.
 */
import { escapeForTerminal } from '../base/printable.js';
import { formatNumber, formatValue } from '../base/readable.js';
import {
  isNumericColumn,
  type Document,
  type Figure,
  type Section,
  type ShownTable,
} from '../model/results/document.js';
import type { ShownStep } from '../model/results/next-steps.js';
import { readableCell, readableDenominator, readableHeading } from '../model/results/readable.js';
import { groupFindings, type FindingGroup } from './findings.js';
import type { Output } from './output.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_CHARACTERS = 60_000;
const MAX_CELL_CHARACTERS = 500;
/** The rows and findings that a report shows of each kind. They are enough for a baseline's 13 weeks and a part of one. */
const REPORT_ITEMS = 14;
const OUTCOME_ICONS = { pass: '✅ ', fail: '❌ ', unknown: '❔ ' };

function escapeMarkdown(text: string): string {
  const short =
    text.length > MAX_CELL_CHARACTERS ? `${text.slice(0, MAX_CELL_CHARACTERS).toWellFormed()}…` : text;
  return (
    escapeForTerminal(short)
      .trim()
      .replace(/[\\`*_[\]<>|~&$]|:(?=\/\/)|(?<=www)\.|^[-+=#]|(?<=^\d+)[.)](?= |$)/gi, '\\$&')
      // A backslash does not stop a mention or an issue link, but a zero-width space does.
      .replace(/[@#](?=\S)/g, '$&&#8203;')
  );
}

/** Nothing in an indented block is read as Markdown, and a line can end the block only with a line break. */
const indentAsCode = (lines: readonly string[]): string =>
  lines.map((line) => `    ${escapeForTerminal(line)}`).join('\n');

function formatGrid(head: string[], isRightAligned: boolean[], rows: string[][]): string {
  const rule = isRightAligned.map((right) => (right ? '---:' : '---'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function formatHiddenCount(hidden: number, prefix: string): string {
  return hidden > 0 ? `${prefix}… ${formatNumber(hidden)} more in the JSON.` : '';
}

function formatFigures(figures: readonly Figure[]): string {
  const rows = figures
    .filter(({ isMinor }) => !isMinor)
    .map((figure) => [
      escapeMarkdown(figure.label),
      `**${escapeMarkdown(formatValue(figure.value, figure.unit))}**`,
      figure.value === null ? '' : readableDenominator(figure),
      `\`${figure.id}\`${figure.as_exported ? ' (as exported)' : ''}`,
    ]);
  if (rows.length === 0) return '';
  return formatGrid(['Figure', 'Value', 'Basis', 'Metric'], [false, true, false, false], rows);
}

function formatTable(table: ShownTable, maxItems: number, isFolded: boolean): string {
  if (table.brief === undefined || table.rows.length === 0) return '';
  const columns = table.brief === 'chart' ? table.columns : table.brief;
  const { chart } = table;
  const isInTimeOrder = chart?.kind === 'trends' || (chart?.kind === 'bars' && chart.axis === 'months');
  const shown = isInTimeOrder ? table.rows.slice(-maxItems) : table.rows.slice(0, maxItems);
  const body = formatGrid(
    columns.map((column) => escapeMarkdown(readableHeading(column))),
    columns.map((column) => isNumericColumn(table, column)),
    shown.map((row) =>
      columns.map((column) => escapeMarkdown(readableCell(row, column, table.kinds?.[column]))),
    ),
  );
  const rows = body + formatHiddenCount(table.rows.length - shown.length, '\n\n');
  // Inside <summary> only HTML is read, so the title is escaped as HTML.
  const summary = escapeForTerminal(table.title).replace(/[<>&@#]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return isFolded
    ? `<details><summary>${summary}</summary>\n\n${rows}\n\n</details>`
    : `**${escapeMarkdown(table.title)}**\n\n${rows}`;
}

function formatFindings({ code, level, meaning, count, lines }: FindingGroup, maxItems: number): string {
  const times = count > 1 ? ` ×${formatNumber(count)}` : '';
  const items = lines.slice(0, maxItems).map((line) => `- ${escapeMarkdown(line)}`);
  const head = `**${level}: ${escapeMarkdown(code)}**${times}${meaning === '' ? '' : `. ${escapeMarkdown(meaning)}`}`;
  return `${head}\n\n${items.join('\n')}${formatHiddenCount(lines.length - maxItems, '\n- ')}`;
}

function formatSection(section: Section, maxItems: number, isReport: boolean): string[] {
  const { title, figures, tables, findings } = section;
  return [
    title === '' ? '' : `### ${escapeMarkdown(title)}`,
    formatFigures(figures),
    ...tables.map((table) => formatTable(table, maxItems, isReport)),
    ...groupFindings(findings).map((group) =>
      formatFindings(group, isReport ? Math.min(maxItems, 5) : maxItems),
    ),
  ];
}

function formatNextSteps(steps: readonly ShownStep[]): string[] {
  // An indented code block has no closing mark, so nothing in a command can end it.
  const items = steps.map(
    ({ action, found, effect, command }, index) =>
      `${index + 1}. **${escapeMarkdown(action)}.** ${escapeMarkdown(found)} ${escapeMarkdown(effect)}\n\n       ${escapeForTerminal(command)}`,
  );
  return items.length > 0 ? ['### Next steps', ...items] : [];
}

function formatDocument(document: Document, maxItems: number): string {
  const list = (items: readonly string[]): string =>
    items.map((item) => `- ${escapeMarkdown(item)}`).join('\n');
  const isReport = document.kind === 'report';
  const blocks = [
    `## ${document.outcome ? OUTCOME_ICONS[document.outcome] : ''}${escapeMarkdown(document.title)}`,
    escapeMarkdown(document.overview?.window ?? ''),
    isReport ? list(document.headlines) : document.headlines.map(escapeMarkdown).join('\n\n'),
    ...document.warnings.slice(0, maxItems).map((warning) => `> **Warning:** ${escapeMarkdown(warning)}`),
    formatHiddenCount(document.warnings.length - maxItems, '> '),
    ...formatNextSteps(document.overview?.nextSteps ?? []),
    document.facts
      .map(([label, text]) => `**${escapeMarkdown(label)}:** ${escapeMarkdown(text)}`)
      .join('\\\n'),
    document.command === undefined ? '' : `Recompute it with \`${document.command}\`.`,
    ...document.sections.flatMap((section) => formatSection(section, maxItems, isReport)),
    ...document.notes.map(
      ({ title, items, areCommands }) =>
        `### ${escapeMarkdown(title)}\n\n${areCommands ? indentAsCode(items) : list(items)}`,
    ),
  ];
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}

/** Halves the number of rows and findings that are shown until the text fits in a comment. */
export const output: Output = ({ document }) => {
  for (let maxItems = document.kind === 'report' ? REPORT_ITEMS : 100; ; maxItems = Math.ceil(maxItems / 2)) {
    const text = formatDocument(document, maxItems);
    if (text.length <= MAX_CHARACTERS || maxItems === 1) return text;
  }
};
