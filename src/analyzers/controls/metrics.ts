/**
 * Declares the metrics on a branch's controls, such as required checks. Each control is 1 if it is enforced and 0 if
 * not.
 */
import { defineMetric, defineRecords, type MetricDeclarations } from '../../metrics/index.js';
import { FILES_NOT_IN_CLONE, judgeControls, type ControlName } from './states.js';

const NO_HISTORY = 'saved settings have no history';

export const controlRecords = defineRecords({
  needs: [],
  alsoUses: ['settings', 'gateFiles'],
  options: ['settings_branch', 'gate_files'],
  dating: 'at-cutoff',
  pooling: 'pooled',
  notInSeries: NO_HISTORY,
  list: ({ snapshot }) => judgeControls(snapshot),
  columns: {
    control: ({ name }) => name,
    state: ({ state }) => state,
    bypass: ({ state, bypass }) =>
      state === 'enforced' ? (bypass?.join(', ') ?? 'unknown') || 'nobody' : null,
    why: ({ reason }) => reason,
  },
});

export const gateFileRecords = defineRecords({
  needs: ['gateFiles'],
  options: ['gate_files'],
  dating: 'at-cutoff',
  pooling: 'pooled',
  notInSeries: NO_HISTORY,
  whyUnknown: ({ snapshot }) => (snapshot.gateFiles === 'missing' ? FILES_NOT_IN_CLONE : undefined),
  list: ({ snapshot: { gateFiles } }) => (typeof gateFiles === 'object' ? gateFiles.files : []),
  columns: { path: ({ path }) => path, owners: ({ owners }) => owners.join(' ') || null },
});

const ANOTHER_CONTROL = { leftOut: 'another control' };
const COUNTED_ELSEWHERE = { leftOut: 'its bypass is counted under code-owner-review' };
const NOT_ENFORCED = { leftOut: 'it is not enforced' };
const HIDDEN_BYPASS = {
  unknown: 'the settings do not show who can bypass them: save each with an admin token',
};

const ACTIVE = 'an active protection or ruleset of the branch';

/** For each control, the label of its metric and the condition under which it counts as enforced. */
const CONTROL_TEXTS: Readonly<Record<ControlName, readonly [label: string, condition: string]>> = {
  checks: ['Checks required', `${ACTIVE} requires a status check or a workflow`],
  'pull-request': ['Pull request required', `${ACTIVE} requires a pull request`],
  review: ['Review required', `${ACTIVE} requires at least one approval`],
  'code-owner-review': [
    'Code-owner review required',
    `${ACTIVE} requires a code owner's approval, and the snapshot, if given, has a CODEOWNERS`,
  ],
  'no-force-push': ['Force pushes blocked', `${ACTIVE} blocks force pushes`],
  'gate-files': ['Gate files protected', 'every gate file has a code owner, whose approval is required'],
};

const enforcementMetrics = Object.entries(CONTROL_TEXTS).map(([control, [label, condition]]) => [
  `controls.${control.replaceAll('-', '_')}`,
  defineMetric(controlRecords, {
    label,
    unit: 'count',
    aggregate: 'sum',
    method: `The value is 1 if ${condition}, and otherwise 0.`,
    limit: 'Someone may be allowed to bypass it, and saved settings show only one moment.',
    isMinor: true,
    getValue({ name, state, doubt }) {
      if (name !== control) return ANOTHER_CONTROL;
      return doubt === undefined ? state === 'enforced' : { unknown: doubt };
    },
  }),
]);

export const controlMetrics: MetricDeclarations = {
  ...Object.fromEntries(enforcementMetrics),
  'controls.bypassable': defineMetric(controlRecords, {
    label: 'Enforced rules that someone can bypass',
    method:
      'Of the branch rules that are enforced, those that can be bypassed in every protection or ruleset that enforces them.',
    limit: 'Whoever can edit the settings can always get around them.',
    isMinor: true,
    getValue({ name, state, bypass, doubt }) {
      if (name === 'gate-files') return COUNTED_ELSEWHERE;
      if (state !== 'enforced') return doubt === undefined ? NOT_ENFORCED : { unknown: doubt };
      return bypass === undefined ? HIDDEN_BYPASS : bypass.length > 0;
    },
  }),
  'controls.gate_files_unowned': defineMetric(gateFileRecords, {
    label: 'Gate files with no owner',
    method:
      "The gate files to which CODEOWNERS gives no owner. Gate files are the snapshot's workflows, local actions, recount config and policies, contracts, CODEOWNERS itself, and the files that --gate-files names.",
    limit:
      'An owner counts even if the account does not exist or has no write access, which GitHub would not accept. Only the placeholder @your-org/your-team counts as no owner.',
    getValue: ({ owners }) => owners.length === 0,
  }),
};
