/**
 * Declares the tables with which a team tries the test gate before it enforces it: the riskiest changes, and how many
 * changes each preset would have stopped.
 */
import { extent } from 'd3-array';
import { millisecondsInDay, millisecondsInWeek } from 'date-fns/constants';
import { formatIsoTime } from '../../base/calendar.js';
import { sortedBy } from '../../base/order.js';
import {
  selectsByCalendar,
  columnsOfKind,
  type Context,
  type TableDeclarations,
} from '../../metrics/index.js';
import type { Row } from '../../model/results/report.js';
import { PRESETS, RISKS, type Preset } from '../../model/tests/test-risk.js';
import { findRiskiest, getSeverity } from '../../rules/tests/findings.js';
import { judgeTests } from '../../rules/tests/rule.js';
import { describeEdit } from '../../rules/tests/wording.js';
import { listExaminedChanges, wereAllExamined, type ExaminedChange } from './backtest.js';

const RISKIEST_CHANGES = 10;

/**
 * Returns the length of the window in weeks. An open end is set at the first or the last change. A window of less than
 * a day says nothing about a week, and gives null. So does a filter that keeps only some of the window's months or weeks.
 */
function measureWeeks({ snapshot: { window, commits = [] }, filter }: Context): number | null {
  if (selectsByCalendar(filter)) return null;
  const [first, last] = extent(commits, ({ committedAt }): number | null => committedAt);
  const [start, end] = [window.since ?? first, window.cutoff ?? last];
  // A cutoff that is a whole day ends a millisecond before midnight.
  const length = start === undefined || end === undefined ? 0 : Math.round((end - start) / 1000) * 1000;
  return length < millisecondsInDay ? null : length / millisecondsInWeek;
}

export function judgeUnderPreset(preset: Preset, changes: readonly ExaminedChange[]): ExaminedChange[] {
  return changes.map((change) => ({
    ...change,
    ...judgeTests({ ...change, policy: { ...change.policy, preset } }),
  }));
}

function replayPreset(preset: Preset, changes: readonly ExaminedChange[], weeks: number | null): Row {
  const judged = judgeUnderPreset(preset, changes);
  const stopped = judged.filter(({ outcome }) => outcome !== 'pass');
  const byAgents = stopped.filter(({ authorClass }) => authorClass === 'agent').length;
  const warned = judged.filter(
    ({ diff, blocking }) => blocking.length + diff.unknown.length === 0 && diff.findings.length > 0,
  );
  const perWeek = (count: number): number | null =>
    weeks === null ? null : Number((count / weeks).toPrecision(3));
  return {
    preset,
    changes: changes.length,
    stopped: stopped.length,
    stopped_agents: byAgents,
    stopped_others: stopped.length - byAgents,
    stopped_unreadable: stopped.filter(({ outcome }) => outcome === 'unknown').length,
    warned: warned.length,
    weeks,
    per_week: perWeek(stopped.length),
    agents_per_week: perWeek(byAgents),
    others_per_week: perWeek(stopped.length - byAgents),
  };
}

/** Changes are ordered by their riskiest finding, then by how many findings have that risk, then newest first. */
function listRiskiest(changes: readonly ExaminedChange[]): Row[] {
  const rated = changes.flatMap((change) => {
    const finding = findRiskiest(change.diff.findings);
    const equals = change.diff.findings.filter(({ risk }) => risk === finding?.risk).length;
    return finding ? [{ change, finding, equals }] : [];
  });
  const ordered = sortedBy(
    rated,
    ({ finding }) => RISKS.indexOf(finding.risk),
    ({ finding }) => -getSeverity(finding),
    ({ equals }) => -equals,
    ({ change }) => -(change.head.committedAt ?? 0),
    ({ change }) => change.head.id,
  );
  return ordered.slice(0, RISKIEST_CHANGES).map(({ change, finding }) => ({
    change: change.head.id,
    committed_at: formatIsoTime(change.head.committedAt),
    author_class: change.authorClass,
    risk: finding.risk,
    findings: change.diff.findings.length,
    kind: finding.code,
    path: finding.path,
    line: finding.line,
    test: finding.test,
    excerpt: describeEdit({ before: finding.before, after: finding.after }),
    risk_reason: finding.riskReason,
  }));
}

export const whatIfTables: TableDeclarations = {
  'tests.riskiest': {
    title: 'The ten riskiest changes',
    addedIn: '0.2.0',
    columns: {
      change: 'commit',
      ...columnsOfKind('text', ['committed_at', 'author_class', 'risk']),
      findings: 'count',
      ...columnsOfKind('text', ['kind', 'path', 'line', 'test', 'excerpt']),
      risk_reason: 'prose',
    },
    isReported: wereAllExamined,
    pooling: 'list',
    buildRows: (context) => listRiskiest(listExaminedChanges(context)),
    brief: ['change', 'risk', 'kind', 'excerpt'],
  },
  'tests.what_if': {
    title: 'Changes that each preset would have stopped',
    addedIn: '0.2.0',
    columns: {
      preset: 'text',
      ...columnsOfKind('count', [
        'changes',
        'stopped',
        'stopped_agents',
        'stopped_others',
        'stopped_unreadable',
        'warned',
      ]),
      ...columnsOfKind('number', ['weeks', 'per_week', 'agents_per_week', 'others_per_week']),
    },
    isReported: wereAllExamined,
    pooling: 'list',
    buildRows: (context) =>
      PRESETS.map((preset) => replayPreset(preset, listExaminedChanges(context), measureWeeks(context))),
    brief: ['preset', 'stopped', 'per_week', 'agents_per_week', 'others_per_week'],
  },
};
