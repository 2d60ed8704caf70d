import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { audit, explain, render } from '../../../src/index.js';
import { auditOf, ghRow, resultsOf, valuesOf } from '../../support/audit.js';
import { importHistory } from '../../support/repository.js';
import { scratch } from '../../support/scratch.js';

const only = ['controls'];
const UNPROTECTED = { message: 'Branch not protected', status: '404' };
const REVIEW = {
  type: 'pull_request',
  parameters: { required_approving_review_count: 1, require_code_owner_review: true },
};
const CLASSIC = {
  url: 'https://api.example.test/repos/o/r/branches/main/protection',
  required_status_checks: { contexts: ['ci'] },
  required_pull_request_reviews: { required_approving_review_count: 1 },
  enforce_admins: { enabled: true },
};
const ruleset = ({ include = ['~DEFAULT_BRANCH'], exclude = [], ...fields } = {}) => ({
  id: 1,
  name: 'gate',
  enforcement: 'active',
  conditions: { ref_name: { include, exclude } },
  bypass_actors: [],
  rules: [REVIEW],
  ...fields,
});
const whole = (rulesets, more) => ({ default_branch: 'main', protection: UNPROTECTED, rulesets, ...more });

const reportOf = (settings, options) => auditOf({ settings }, { only, ...options });
const control = (report, name) => report.tables['controls.status'].rows.find((row) => row.control === name);

describe('settings', () => {
  test.each([
    ['an active ruleset', ruleset(), 'enforced', 1],
    ['one in capitals', ruleset({ enforcement: 'ACTIVE' }), 'enforced', 1],
    ['classic protection', CLASSIC, 'enforced', 1],
    ["a branch's rules", [{ ...REVIEW, ruleset_id: 1 }], 'enforced', 1],
    ['pages of those rules', [[{ ...REVIEW, ruleset_id: 1 }], []], 'enforced', 1],
    ['a ruleset that names main', ruleset({ include: ['refs/heads/main'] }), 'enforced', 1],
    ['an evaluated ruleset', whole([ruleset({ enforcement: 'evaluate' })]), 'advisory', 0],
    ['the same, with classic protection unseen', ruleset({ enforcement: 'evaluate' }), 'advisory', null],
    ['a disabled ruleset', whole([ruleset({ enforcement: 'disabled' })]), 'absent', 0],
    ['an enforcement that is new', whole([ruleset({ enforcement: 'audit' })]), 'unknown', null],
    ['no approval needed', whole([ruleset({ rules: [{ type: 'pull_request' }] })]), 'absent', 0],
    ['a ruleset for tags', whole([ruleset({ target: 'tag', include: ['~ALL'] })]), 'absent', 0],
    ['another branch', whole([ruleset({ include: ['refs/heads/release/*'] })]), 'absent', 0],
    ['an exclusion', whole([ruleset({ include: ['~ALL'], exclude: ['refs/heads/m*'] })]), 'absent', 0],
    ['only exclusions', whole([ruleset({ include: [], exclude: ['refs/heads/tmp'] })]), 'unknown', null],
    ['no patterns', whole([ruleset({ include: [] })]), 'absent', 0],
    ['a pattern, and no branch named', ruleset({ include: ['refs/heads/m*'] }), 'unknown', null],
    ['a summary', whole([{ id: 1, name: 'gate', enforcement: 'active' }]), 'unknown', null],
    [
      "a summary that the branch's rules leave out",
      whole([{ id: 1, enforcement: 'active' }], { rules: [] }),
      'absent',
      0,
    ],
    [
      "a pattern that the branch's rules overrule",
      [ruleset(), { type: 'deletion', ruleset_id: 2 }, UNPROTECTED],
      'absent',
      0,
    ],
    ['nothing in either system', whole([]), 'absent', 0],
    ['no classic protection, with rulesets unseen', UNPROTECTED, 'unknown', null],
    ['a refusal by the forge', whole([], { protection: { message: 'Not Found' } }), 'unknown', null],
    ['a refusal in place of rulesets', whole([{ message: 'Forbidden' }]), 'unknown', null],
    [
      "another branch's protection",
      whole([], { default_branch: 'dev', protection: CLASSIC }),
      'unknown',
      null,
    ],
  ])('review under %s', async (_, settings, state, value) => {
    const report = await reportOf(settings);
    expect([control(report, 'review').state, valuesOf(report)['controls.review']]).toEqual([state, value]);
  });

  test('the default branch is not the branch that was asked for', async () => {
    const stateOn = async (settings) =>
      control(await reportOf(settings, { settings_branch: 'dev' }), 'review').state;
    expect([await stateOn(whole([ruleset()])), await stateOn(ruleset())]).toEqual(['absent', 'unknown']);
  });

  test('an empty list of checks requires nothing', async () => {
    const protection = { ...CLASSIC, required_status_checks: { strict: true, contexts: [], checks: [] } };
    expect(control(await reportOf(whole([], { protection })), 'checks').state).toBe('absent');
  });

  const team = [{ actor_type: 'Team', actor_id: 7, bypass_mode: 'exempt' }];
  const allowance = {
    required_approving_review_count: 1,
    bypass_pull_request_allowances: { apps: [{ slug: 'worker' }] },
  };
  test.each([
    [ruleset(), 'review', 'nobody'],
    [ruleset({ bypass_actors: undefined }), 'review', 'unknown'],
    [ruleset({ bypass_actors: team }), 'review', 'Team 7 (exempt)'],
    [[ruleset({ bypass_actors: team }), CLASSIC], 'review', 'nobody'],
    [[{ ...REVIEW, ruleset_id: 1 }, ruleset({ bypass_actors: team })], 'review', 'Team 7 (exempt)'],
    [{ ...CLASSIC, enforce_admins: { enabled: false } }, 'checks', 'administrators'],
    [{ ...CLASSIC, required_pull_request_reviews: allowance }, 'review', 'app worker'],
    [{ ...CLASSIC, required_pull_request_reviews: allowance }, 'checks', 'nobody'],
  ])('who can bypass, case %#', async (settings, name, bypass) => {
    expect(control(await reportOf(settings), name).bypass).toBe(bypass);
  });

  test('a folder of raw answers is one observation', async () => {
    const root = scratch({ 'a.json': UNPROTECTED, 'b.json': [], 'README.md': 'Saved with gh.' });
    const report = await audit({ root, settings: root, only, settings_observed_at: '2026-03-01 09:00 JST' });
    expect(control(report, 'review')).toMatchObject({ state: 'absent', observed_at: '2026-03-01T00:00:00Z' });
  });

  test('the first version of a dated settings file opens', async () => {
    const saved = readFileSync(join(import.meta.dirname, '../../../fixtures/formats/settings/v1.json'));
    const report = await reportOf(saved, { cutoff: '2026-07-14' });
    expect(valuesOf(report)).toMatchObject({
      'controls.checks': 1,
      'controls.review': 0,
      'controls.bypassable': 1,
    });
  });

  test.each([
    ['', 'invalid-settings'],
    ['a,b\n1,2\n', 'invalid-settings'],
    [[ghRow(1)], 'invalid-settings'],
    [{ name: 'main', protected: true, protection: { required_status_checks: {} } }, 'invalid-settings'],
    [ruleset({ rules: 'all' }), 'invalid-field'],
    [{ ...ruleset({ updated_at: '2026-03-02T00:00:00Z' }), observed_at: '2026-03-01' }, 'invalid-settings'],
    [[ruleset(), ruleset({ enforcement: 'disabled' })], 'conflicting-settings'],
    [[{ ...UNPROTECTED, branch: 'main' }, CLASSIC], 'conflicting-settings'],
    [[{ ...CLASSIC, observed_at: '2026-03-01' }, ruleset()], 'settings-undated'],
  ])('bad settings are refused, case %#', async (settings, code) => {
    await expect(reportOf(settings)).rejects.toMatchObject({
      code,
      exitCode: 2,
      place: { path: 'settings' },
    });
  });
});

describe('the cutoff', () => {
  const cutoff = '2026-03-10';
  const before = whole([], { observed_at: '2026-03-05T00:00:00Z' });
  const after = whole([ruleset()], { observed_at: '2026-03-11T00:00:00Z' });

  test('a later observation is shown with its date, and changes no result', async () => {
    const report = await reportOf([after, before], { cutoff });
    expect(resultsOf(report)).toEqual(resultsOf(await reportOf(before, { cutoff })));
    expect(control(report, 'review').state).toBe('absent');
    expect(await render(report, 'md')).toMatch(/2026-03-11T00:00:00Z, after the cutoff.*review enforced/);
  });

  test.each([
    [after, 'settings-after-cutoff'],
    [ruleset(), 'settings-undated'],
  ])('with nothing dated by the cutoff, the state is unknown', async (settings, code) => {
    const report = await reportOf(settings, { cutoff });
    expect(control(report, 'review').state).toBe('unknown');
    expect(report.subject.remarks).toMatchObject([{ code, level: 'warning' }]);
  });

  test('a day alone is not before a cutoff in that day', async () => {
    const options = { cutoff: '2026-03-10T12:00Z' };
    const reports = [
      await reportOf(ruleset(), { ...options, settings_observed_at: '2026-03-10' }),
      await reportOf({ ...ruleset(), observed_at: '2026-03-10' }, options),
    ];
    expect(reports.map((report) => control(report, 'review').state)).toEqual(['unknown', 'unknown']);
  });

  test('a ruleset from an older observation is not carried forward', async () => {
    const older = { ...after, observed_at: '2026-03-01T00:00:00Z' };
    expect(control(await reportOf([before, older], { cutoff }), 'review').state).toBe('absent');
  });
});

describe('gate files', () => {
  const files = {
    '.github/workflows/ci.yml': '',
    '.husky/pre-commit': '',
    'recount.yml': '',
    'runs/7/contract.json': '',
    'scripts/check.sh': '',
    CODEOWNERS: '* @root\n',
  };
  const { dir: repo, ids } = importHistory([
    { files },
    { files: { '.github/CODEOWNERS': '/.github/ @org/team\n!recount.yml @u1\n' } },
    { files: { '.github/CODEOWNERS': null, CODEOWNERS: null } },
  ]);

  test.each([
    [0, whole([ruleset()]), ['enforced', 'enforced']],
    [0, whole([]), ['advisory', 'advisory']],
    [0, UNPROTECTED, ['unknown', 'unknown']],
    [1, whole([ruleset()]), ['enforced', 'absent']],
    [2, whole([ruleset()]), ['absent', 'absent']],
  ])('owners protect them only where their review is required, case %#', async (commit, settings, states) => {
    const report = await reportOf(settings, { repo, snapshot: ids[commit] });
    expect(['code-owner-review', 'gate-files'].map((name) => control(report, name).state)).toEqual(states);
  });

  test('the first CODEOWNERS wins, and workflows and hooks are only advisory', async () => {
    const report = await reportOf(whole([]), { repo, snapshot: ids[1], gate_files: '/scripts/' });
    expect(control(report, 'checks').state).toBe('advisory');
    expect(report.metrics['controls.gate_files_unowned']).toMatchObject({ value: 3, n: 5 });
    expect(report.findings).toEqual([
      { code: 'gate-file-unowned', path: 'recount.yml' },
      { code: 'gate-file-unowned', path: 'runs/7/contract.json' },
      { code: 'gate-file-unowned', path: 'scripts/check.sh' },
      { code: 'codeowners-invalid-line', path: '.github/CODEOWNERS', line: 2 },
      { code: 'local-hook', path: '.husky/pre-commit' },
    ]);
  });

  test('a run contract in contracts/ is a gate file, and an ABI there is not', async () => {
    const contracts = {
      'contracts/7.json': '{"write_scope":["src/**"]}',
      'contracts/token.json': '{"abi":[]}',
    };
    const { dir } = importHistory([{ files: { ...contracts, CODEOWNERS: '/CODEOWNERS @root\n' } }]);
    const report = await reportOf(whole([ruleset()]), { repo: dir });
    expect(control(report, 'gate-files').state).toBe('absent');
    expect(report.findings).toEqual([{ code: 'gate-file-unowned', path: 'contracts/7.json' }]);
  });

  test('every figure of the three analyzers follows from the rows that explain it', async () => {
    const fields = (oid) => ({
      body: 'Made-with: Cursor',
      mergedBy: { login: 'u2' },
      mergeCommit: { oid },
      events: [],
    });
    const reviews = [{ author: { login: 'u2' }, state: 'APPROVED', submittedAt: '2026-03-01T00:00:04Z' }];
    const root = scratch({
      settings: whole([ruleset()]),
      prs: [ghRow(1, { merged: 9, reviews, ...fields(ids[1]) })],
    });
    const options = { root, repo, settings: join(root, 'settings'), prs: join(root, 'prs') };
    const report = await audit({ ...options, only: ['identity', 'review', 'controls'] });
    for (const [metric, value] of Object.entries(valuesOf(report))) {
      const { aggregate, records } = await explain({ ...options, metric });
      const values = records.rows.filter(({ counted }) => counted).map((row) => row.value);
      const sum = values.reduce((a, b) => a + b, 0);
      const isMean = aggregate === 'share' || aggregate === 'median';
      expect(isMean ? (values.length > 0 ? sum / values.length : null) : sum, metric).toBe(value);
    }
  });
});
