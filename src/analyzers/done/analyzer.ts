/**
 * How often DONE was false, in task files and in a run ledger. False needs evidence against the claim, so
 * it is a floor: work that was wrong and that nobody took back looks the same as work that was right.
 */
import type { TableView } from '../../model/document.js';
import { groupedBy, sortedBy } from '../../model/order.js';
import { counted, readableNumber } from '../../model/readable.js';
import type { Finding, Table } from '../../model/report.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Analyzer } from '../analyzer.js';
import { measureAll, rowsBehind, type Measures } from '../measure.js';
import { CLAIM_FINDINGS } from '../runs/findings.js';
import { markedIfOverwritable } from '../runs/witness.js';
import { claimListing, type Claim } from './claim.js';
import { TASK_FINDINGS } from './findings.js';
import { claimMeasures, forgeMeasures } from './measures.js';
import { runClaims } from './run-claims.js';
import { bulkFindings, setAsideListing, setAsideMeasures, setAsideTables } from './set-aside.js';
import { taskClaims } from './task-claims.js';

const NO_TASK_FILES = 'no Ralph, Beads, Backlog.md or Taskmaster task was found in the history';

/** Zero false claims would be a wrong answer for a repository whose tasks are kept elsewhere. */
const hasNoEvidence = ({ tasks, ledger }: Snapshot): boolean => tasks?.events.length === 0 && !ledger;

function measuresFor({ ledger }: Snapshot): Measures<Claim> {
  if (!ledger) return claimMeasures;
  const { outcomes, issueEvents } = ledger.forge;
  return { ...claimMeasures, ...forgeMeasures(outcomes.length + issueEvents.length > 0) };
}

const VERDICTS = ['false', 'unproven', 'supported'] as const;
const REST_ON_VERDICTS = [...VERDICTS, 'false_rate', 'corroborated'].map((name) => `done.${name}`);

function tally(column: 'source' | 'worker', claims: readonly Claim[]): Table {
  const rows = groupedBy(claims, (claim) => claim[column]).map(([name, group]) => {
    const count = (verdict: Claim['verdict']): number => group.filter((c) => c.verdict === verdict).length;
    const figures = { false: count('false'), unproven: count('unproven'), supported: count('supported') };
    return { [column]: name, claims: group.length, ...figures };
  });
  return {
    columns: [column, 'claims', 'false', 'unproven', 'supported'],
    rows: sortedBy(rows, (row) => -row.claims),
  };
}

function byReason(claims: readonly Claim[]): Table {
  const rows = (['false', 'unproven'] as const).flatMap((verdict) => {
    const groups = groupedBy(
      claims.filter((claim) => claim.verdict === verdict),
      ({ reason }) => reason,
    );
    return sortedBy(
      groups,
      ([, group]) => -group.length,
      ([reason]) => reason,
    ).map(([reason, group]) => ({
      verdict,
      reason,
      claims: group.length,
    }));
  });
  return { columns: ['verdict', 'reason', 'claims'], rows };
}

function listed(claims: readonly Claim[], verdict: Claim['verdict']): Table {
  const rows = claims.filter((claim) => claim.verdict === verdict).map(claimListing.row);
  return { columns: claimListing.columns, rows };
}

/** All of them, whatever `since` is: a gap before the window can move a claim into it. */
function gapFindings({ tasks }: Snapshot): Finding[] {
  return (tasks?.gaps ?? []).map(({ commit, path, line, problem }) =>
    problem === null
      ? { code: 'task-file-missing', commit, path }
      : { code: 'task-file-unreadable', commit, path, line, problem },
  );
}

const counts: TableView['kinds'] = { claims: 'count', false: 'count', unproven: 'count', supported: 'count' };

export const done: Analyzer = {
  title: 'Claims of DONE',
  version: 1,
  needs: ['tasks', 'ledger'],
  source: 'task files (--tasks) or a run ledger (--runs)',
  options: [],
  caveats: [
    'False DONEs are a floor: only a claim that was taken back, or that a record contradicts, is seen.',
  ],
  metrics: { ...claimMeasures, ...forgeMeasures(true), ...setAsideMeasures },
  tables: {
    'done.by_reason': {
      title: 'False and unproven claims by reason',
      kinds: counts,
      brief: ['verdict', 'reason', 'claims'],
    },
    'done.by_worker': {
      title: 'Claims by worker',
      kinds: counts,
      chart: {
        kind: 'bars',
        axis: 'categories',
        label: 'worker',
        values: ['supported', 'unproven', 'false'],
      },
    },
    'done.by_source': { title: 'Claims by source', kinds: counts },
    'done.false_claims': { title: 'False claims', kinds: { commit: 'commit' } },
    'done.unproven_claims': { title: 'Unproven claims', kinds: { commit: 'commit' } },
    'done.set_aside_by_reason': {
      title: 'Changes from done to not done that were set aside',
      kinds: { changes: 'count' },
      brief: ['reason', 'changes', 'meaning'],
    },
    'done.set_aside_changes': { title: 'Each change that was set aside', kinds: { commit: 'commit' } },
  },
  findings: { ...TASK_FINDINGS, ...CLAIM_FINDINGS },
  analyze(snapshot, settings) {
    if (hasNoEvidence(snapshot)) {
      const unknown = Object.entries(claimMeasures).map(([id, { unit }]) => [
        id,
        { value: null, unit, reason: NO_TASK_FILES },
      ]);
      return { metrics: Object.fromEntries(unknown), tables: {}, findings: gapFindings(snapshot) };
    }
    const { claims: ofTasks, setAside } = taskClaims(snapshot);
    const claims = claimListing.sorted([...ofTasks, ...runClaims(snapshot, settings)]);
    return {
      metrics: {
        ...markedIfOverwritable(
          measureAll(measuresFor(snapshot), claims, settings),
          REST_ON_VERDICTS,
          snapshot,
        ),
        ...(snapshot.tasks && measureAll(setAsideMeasures, setAside, settings)),
      },
      tables: {
        'done.by_reason': byReason(claims),
        'done.by_worker': tally('worker', claims),
        'done.by_source': tally('source', claims),
        'done.false_claims': listed(claims, 'false'),
        'done.unproven_claims': listed(claims, 'unproven'),
        ...(snapshot.tasks && setAsideTables(setAside)),
      },
      findings: [
        ...sortedBy(claims, ({ verdict }) => VERDICTS.indexOf(verdict)).flatMap(({ findings }) => findings),
        ...bulkFindings(setAside),
        ...gapFindings(snapshot),
      ],
    };
  },
  explain(metric, snapshot, settings) {
    const { claims, setAside } = taskClaims(snapshot);
    return metric in setAsideMeasures
      ? rowsBehind(setAsideMeasures[metric], setAside, setAsideListing, settings)
      : rowsBehind(
          { ...forgeMeasures(false), ...measuresFor(snapshot) }[metric],
          [...claims, ...runClaims(snapshot, settings)],
          claimListing,
          settings,
        );
  },
  headlines({ metrics, findings }) {
    const [claims, wrong, unproven] = ['claims', 'false', 'unproven'].map(
      (name) => metrics[`done.${name}`]?.value,
    );
    if (!claims || typeof wrong !== 'number' || typeof unproven !== 'number') return [];
    const gaps = findings.filter(({ code }) => code.startsWith('task-file-')).length;
    return [
      `${readableNumber(wrong)} of ${counted(claims, 'claim')} of DONE ${wrong === 1 ? 'was' : 'were'} false, and another ${readableNumber(unproven)} unproven` +
        (gaps > 0 ? `; ${counted(gaps, 'version')} of the task files could not be read.` : '.'),
    ];
  },
};
