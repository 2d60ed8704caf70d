/** Declares the metrics about lines: how many were added, how many are agents', and how many lasted. */
import { describeMissingEvidence } from '../../evidence/kinds.js';
import type { Context, Contribution } from '../../metrics/index.js';
import { defineMetric, defineShare, type MetricDeclaration } from '../../metrics/metric.js';
import { countAttested } from './attested.js';
import { listLineCautions } from './cautions.js';
import { explainGap } from './gaps.js';
import {
  allPathRecords,
  changeRecords,
  countChangedLines,
  getKindFinder,
  isAgents,
  lineRecords,
  type ChangeRecord,
  type LineRecord,
} from './records.js';
import { countReworked } from './rework.js';

/** Returns a number of a record's lines, or the reason why there is none. */
type CountLines = (record: LineRecord, context: Context<never>) => Contribution;

const NOT_CHANGED = { leftOut: 'a merge, or a file that got these lines by a rename' };
const NOT_AGENTS = { leftOut: "not an agent's commit" };
const AGENTS = { leftOut: "an agent's commit" };
const NOT_AUTHORED = { leftOut: 'a lock, generated or vendored file' };
const NOTE_UNREAD = { unknown: 'a note could not be read: see the findings' };
const KIND_UNKNOWN = { unknown: 'a .gitattributes file cannot be read in this clone' };

function countInChange(side: 'added' | 'removed'): CountLines {
  return ({ change, path }) =>
    !change ? NOT_CHANGED : change.gap ? explainGap(change.gap, path) : change[side];
}

export const countAdded = countInChange('added');

const countSurviving: CountLines = ({ surviving, survivalGap, path }) =>
  survivalGap && (survivalGap !== 'missing' || surviving === 0) ? explainGap(survivalGap, path) : surviving;

/** The lines of the records that pass `test`, out of those of all records. */
export function getPortion(count: CountLines, test: (record: LineRecord) => boolean): CountLines {
  return (record, context) => {
    const whole = count(record, context);
    return typeof whole === 'number' ? { part: test(record) ? whole : 0, whole } : whole;
  };
}

function onlyIfAuthored(count: CountLines): CountLines {
  return (record, context) => {
    const kind = getKindFinder(context)(record.path);
    return kind === 'authored' ? count(record, context) : kind ? NOT_AUTHORED : KIND_UNKNOWN;
  };
}

function getUnauthoredPortion(count: CountLines): CountLines {
  return (record, context) => {
    const kind = getKindFinder(context)(record.path);
    return kind ? getPortion(count, () => kind !== 'authored')(record, context) : KIND_UNKNOWN;
  };
}

const MARKS_ONLY = "A marked commit may hold a person's lines, and an unmarked one an agent's.";
const NOT_VALUE = 'Lines measure volume, not effort or value.';
const ONLY_DECLARED = 'A generated or vendored file that .gitattributes does not declare counts as authored.';
const NONE_ADDED = 'no line was added to these files in the window';
const NONE_SURVIVE = 'no line of these files is from the window';

const agentAdded = defineMetric(lineRecords, {
  label: 'Added by agents',
  method: 'Of lines.added, those of commits whose class is agent.',
  limit: MARKS_ONLY,
  isWeighted: true,
  isMinor: true,
  getValue: getPortion(countAdded, isAgents),
});

const agentSurviving = defineMetric(lineRecords, {
  label: "Surviving, agents'",
  method: 'Of lines.surviving, those of commits whose class is agent.',
  limit: MARKS_ONLY,
  isWeighted: true,
  isMinor: true,
  getValue: getPortion(countSurviving, isAgents),
});

const agentShare = defineShare(agentAdded, {
  label: "Agents' share of added",
  method: 'lines.agent_added over lines.added.',
  limit: `${MARKS_ONLY} The choice of files can move this share tenfold.`,
  whenEmpty: NONE_ADDED,
  isMinor: undefined,
});

const agentSurvivingShare = defineShare(agentSurviving, {
  label: "Agents' share of surviving",
  method: 'lines.agent_surviving over lines.surviving.',
  limit: agentShare.limit,
  whenEmpty: NONE_SURVIVE,
  isMinor: undefined,
});

const attestedAdded = defineMetric(lineRecords, {
  label: 'Added lines that notes give to a tool',
  method: 'Of lines.added, those that a git-ai note gives to a named tool.',
  limit:
    "A note is its writer's own word. The lines of a commit without a note count as not given to a tool.",
  isWeighted: true,
  isMinor: true,
  whyUnknown: ({ snapshot }) => (snapshot.notes ? undefined : describeMissingEvidence(['notes'])),
  getValue(record, context) {
    const whole = countAdded(record, context);
    if (typeof whole !== 'number') return whole;
    const part = countAttested(record, context);
    return part === null ? NOTE_UNREAD : { part, whole };
  },
});

function overAllPaths(share: MetricDeclaration<LineRecord>, id: string): MetricDeclaration<LineRecord> {
  const method = `${id} over every file, whatever --paths and --exclude-paths say. A path in --where still limits it.`;
  return { ...share, records: allPathRecords, label: `${share.label}, all files`, method, isMinor: true };
}

function overAuthored(
  share: MetricDeclaration<LineRecord>,
  id: string,
  count: CountLines,
): MetricDeclaration<LineRecord> {
  return {
    ...share,
    label: `${share.label}, authored files`,
    method: `${id} without lock files, and without the files that the snapshot's .gitattributes calls generated or vendored.`,
    limit: ONLY_DECLARED,
    getValue: onlyIfAuthored(getPortion(count, isAgents)),
  };
}

function defineUnauthored(label: string, id: string, count: CountLines): MetricDeclaration<LineRecord> {
  return defineMetric(lineRecords, {
    label: `${label} in lock, generated or vendored files`,
    method: `Of ${id}, those in lock files, or in files that the snapshot's .gitattributes calls generated or vendored.`,
    limit: ONLY_DECLARED,
    isWeighted: true,
    getValue: getUnauthoredPortion(count),
  });
}

/** `leaveOut` returns the reason why a record is not one that the share is about. */
function defineReworkShare(
  label: string,
  method: string,
  leaveOut: (record: LineRecord) => Contribution | undefined,
): MetricDeclaration<LineRecord> {
  return defineMetric(lineRecords, {
    label,
    method,
    limit: 'Rework is not a defect: a line that is moved, reformatted or improved counts too.',
    aggregate: 'share',
    isWeighted: true,
    options: ['rework_days'],
    notInSeries: 'rework needs longer than a period to show',
    whenEmpty: 'no such line was added in the window and is as old as --rework-days',
    getValue: (record, context) =>
      leaveOut(record) ?? countReworked(record, context.settings.rework_days, context),
  });
}

function getChangeSize(change: ChangeRecord): Contribution {
  const gaps = change.files.flatMap(({ change: file, path }) =>
    file?.gap ? explainGap(file.gap, path) : [],
  );
  return gaps.find((gap) => 'unknown' in gap) ?? gaps[0] ?? countChangedLines(change);
}

const changeMedian = defineMetric(changeRecords, {
  label: 'Median change',
  method:
    'The median, over the commits that are not merges, of lines added plus lines removed. With a path option, only commits that touch those files count.',
  limit: 'Squashing makes changes larger without changing the work.',
  aggregate: 'median',
  unit: 'number',
  whenEmpty: 'the window has no such commit whose lines are known',
  getValue: getChangeSize,
});

export const lineMetrics = {
  'lines.added': defineMetric(lineRecords, {
    label: 'Lines added',
    isMainTrend: true,
    method:
      "The lines that the window's commits added, with merges left out and renames followed, as in git log --no-merges --numstat -M.",
    limit: NOT_VALUE,
    aggregate: 'sum',
    unit: 'count',
    getValue: countAdded,
  }),
  'lines.removed': defineMetric(lineRecords, {
    label: 'Lines removed',
    method: 'The lines that the same commits removed. A changed line is both removed and added.',
    limit: NOT_VALUE,
    aggregate: 'sum',
    unit: 'count',
    getValue: countInChange('removed'),
  }),
  'lines.agent_added': agentAdded,
  'lines.agent_share': {
    ...agentShare,
    isMainTrend: true as const,
    keyFigure: {
      rank: 3,
      label: "Added lines in agents' commits",
      listCautions: listLineCautions,
      trendRestsOn: { id: 'lines.added', noun: 'added line' },
    },
  },
  'lines.all_paths.agent_share': overAllPaths(agentShare, 'lines.agent_share'),
  'lines.unauthored_added': defineUnauthored('Added', 'lines.added', countAdded),
  'lines.authored.agent_share': overAuthored(agentShare, 'lines.agent_share', countAdded),
  'lines.attested_added': attestedAdded,
  'lines.attested_share': defineShare(attestedAdded, {
    label: 'Share that notes give to a tool',
    method:
      'lines.attested_added over lines.added. It is the share by line, where lines.agent_share is by commit.',
    whenEmpty: NONE_ADDED,
    isMinor: 'at-null',
  }),
  'lines.surviving': defineMetric(lineRecords, {
    label: 'Lines surviving',
    method: 'The lines of the snapshot that plain git blame gives to a commit of the window.',
    limit: 'A line that was moved or reformatted belongs to the commit that did that.',
    aggregate: 'sum',
    unit: 'count',
    getValue: countSurviving,
  }),
  'lines.agent_surviving': agentSurviving,
  'lines.agent_surviving_share': agentSurvivingShare,
  'lines.all_paths.agent_surviving_share': overAllPaths(agentSurvivingShare, 'lines.agent_surviving_share'),
  'lines.unauthored_surviving': defineUnauthored('Surviving', 'lines.surviving', countSurviving),
  'lines.authored.agent_surviving_share': overAuthored(
    agentSurvivingShare,
    'lines.agent_surviving_share',
    countSurviving,
  ),
  'lines.reworked_share': defineReworkShare(
    'Reworked',
    "Of the lines added at least --rework-days before the cutoff, or before the snapshot's time if there is none, those changed or removed within that many days. Times are committer times.",
    () => undefined,
  ),
  'lines.agent_reworked_share': defineReworkShare(
    "Reworked, agents'",
    'lines.reworked_share over the lines of commits whose class is agent, whoever reworked them.',
    (record) => (isAgents(record) ? undefined : NOT_AGENTS),
  ),
  'lines.unmarked_reworked_share': defineReworkShare(
    'Reworked, unmarked',
    "lines.reworked_share over the lines of all other commits, bots' included.",
    (record) => (isAgents(record) ? AGENTS : undefined),
  ),
  'lines.change_median': changeMedian,
  'lines.agent_change_median': {
    ...changeMedian,
    label: "Median change, agents'",
    method: 'lines.change_median over the commits whose class is agent.',
    getValue: (change: ChangeRecord) => (isAgents(change) ? getChangeSize(change) : NOT_AGENTS),
  },
  'lines.unknown_changes': defineMetric(lineRecords, {
    label: 'Changes to files with unknown lines',
    method:
      'Of the changes to one file by one commit, those whose lines are unknown: a partial clone lacks the file, or it is past a limit.',
    limit:
      'With --skip-missing, the other figures leave out what the clone lacks, so they may be far from the whole.',
    isMinor: 'at-zero',
    getValue: ({ change }) => (change ? change.gap !== undefined : NOT_CHANGED),
  }),
};
