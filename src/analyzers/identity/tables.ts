/** Declares the tables of commits and pull requests by agent, mark, month and author. */
import { listBatches } from '../../base/lazy-list.js';
import { mapValues } from '../../base/objects.js';
import {
  areRecordsKnown,
  columnsOfKind,
  countWhere,
  defineGroupTable,
  largestFirst,
  listRecords,
  oncePerContext,
  type Context,
  type GroupTable,
  type Measure,
  type RecordSet,
  type RowOrder,
  type RowTable,
  type TableDeclarations,
} from '../../metrics/index.js';
import type { Row } from '../../model/results/report.js';
import { CLASSES, type Attribution, type AuthorClass } from '../../rules/identity/attribution.js';
import { hasUnknownClasses } from '../common/pull-requests.js';
import { getClassTest } from './classes.js';
import { attributedCommitRecords, attributedPullRequestRecords, type AttributedRecord } from './records.js';

/** The number of records that have one attribution. Only agents' work is split by month. For the rest it is null. */
interface AttributionCount {
  readonly attribution: Attribution;
  readonly month: string | null;
  readonly count: number;
}

/** Records that are alike share one attribution object, so a large history or export yields only a few counts. */
function countByAttribution(
  records: RecordSet<AttributedRecord>,
  context: Context,
  isWanted: (attribution: Attribution) => boolean = () => true,
): AttributionCount[] | undefined {
  if (!areRecordsKnown(records, context)) return undefined;
  const counts = new Map<Attribution, Map<string | null, number>>();
  for (const batch of listBatches(listRecords(records, context))) {
    for (const item of batch.filter(({ attribution }) => isWanted(attribution))) {
      const { attribution } = item;
      const month = attribution.class === 'agent' ? String(records.fields?.month?.(item, context)) : null;
      let byMonth = counts.get(attribution);
      if (!byMonth) counts.set(attribution, (byMonth = new Map()));
      byMonth.set(month, (byMonth.get(month) ?? 0) + 1);
    }
  }
  return [...counts].flatMap(([attribution, byMonth]) =>
    [...byMonth].map(([month, count]) => ({ attribution, month, count })),
  );
}

/** Other pull requests are in none of these tables. */
const hasMarkOrHint = ({ mark, hints }: Attribution): boolean => mark !== null || hints.length > 0;

/** A kind of record is undefined if it was not given. So are pull requests if the export lacks their authors. */
const getAttributionCounts = oncePerContext((context: Context) => ({
  commits: countByAttribution(attributedCommitRecords, context),
  prs: hasUnknownClasses(context)
    ? undefined
    : countByAttribution(attributedPullRequestRecords, context, hasMarkOrHint),
}));

/**
 * Defines a table that counts commits and pull requests side by side. `listKeyCells` returns the rows that some work
 * counts in: a commit with the marks of two agents counts in two rows.
 */
function defineWorkTable(
  title: string,
  keys: readonly string[],
  listKeyCells: (attribution: Attribution, month: string | null) => Row[],
  order: RowOrder = [largestFirst('commits', 'prs')],
): RowTable {
  return {
    title,
    columns: { ...columnsOfKind('text', keys), commits: 'count', prs: 'count' },
    pooling: 'add',
    keys,
    order,
    *buildRows(context) {
      const countsByKind = getAttributionCounts(context);
      const zeros = mapValues(countsByKind, (counts) => (counts ? 0 : null));
      for (const [kind, counts = []] of Object.entries(countsByKind)) {
        for (const { attribution, month, count } of counts)
          for (const cells of listKeyCells(attribution, month)) yield { ...cells, ...zeros, [kind]: count };
      }
    },
  };
}

function defineClassTable(title: string, records: RecordSet<AttributedRecord>): GroupTable {
  const countClass = (name: AuthorClass): Measure<AttributedRecord> => countWhere(getClassTest(name));
  return defineGroupTable(records, {
    title,
    key: 'month',
    measures: Object.fromEntries(CLASSES.map((name) => [name, countClass(name)])),
    pooling: 'by-group',
    chart: { kind: 'bars', axis: 'months', label: 'month', values: CLASSES },
  });
}

export const identityTables: TableDeclarations = {
  'identity.by_agent': {
    ...defineWorkTable('Work by agent', ['agent'], ({ agents }) => agents.map((agent) => ({ agent }))),
    brief: ['agent', 'commits', 'prs'],
  },
  'identity.by_month': defineClassTable('Commits by class and month of authoring', attributedCommitRecords),
  'identity.prs_by_month': {
    ...defineClassTable('Pull requests by class and month of creation', attributedPullRequestRecords),
    isReported: (context) => !hasUnknownClasses(context),
  },
  'identity.by_agent_month': defineWorkTable(
    'Work by month and agent',
    ['month', 'agent'],
    ({ agents }, month) => agents.map((agent) => ({ month, agent })),
    [],
  ),
  'identity.by_mark': defineWorkTable(
    'The marks that decided a class',
    ['class', 'tool', 'mark'],
    ({ class: name, tool, mark }) => (mark === null ? [] : [{ class: name, tool, mark }]),
  ),
  'identity.hints': defineWorkTable(
    'Hints of an agent, which decide no class',
    ['tool', 'hint'],
    ({ hints }) => hints.map(({ tool, id }) => ({ tool, hint: id })),
  ),
  'identity.by_author': {
    title: "Commits by author, after the snapshot's .mailmap",
    columns: { name: 'text', email: 'text', commits: 'count' },
    pooling: 'add',
    keys: ['name', 'email'],
    order: [largestFirst('commits'), ({ name, email }) => `${name} <${email}>`],
    isReported: ({ snapshot }) => snapshot.mailmap !== 'missing',
    buildRows: (context) =>
      getAttributionCounts(context).commits?.map(({ attribution, count }) => ({
        ...attribution.author,
        commits: count,
      })),
  },
};
