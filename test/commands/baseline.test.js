import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { chooseWindow } from '../../src/commands/baseline/window.js';
import { audit, baseline, compare, render, verify } from '../../src/index.js';
import { ghRow, valuesOf } from '../support/audit.js';
import { recount } from '../support/cli.js';
import { importHistory, newRepository } from '../support/repository.js';
import { scratch } from '../support/scratch.js';

const DAY = 86_400_000;
const MONDAY = Date.UTC(2026, 0, 5);
const AGENT = 'Work\n\nCo-authored-by: Claude <noreply@anthropic.com>';
const suite = (call) => ({ 'test/a.test.js': `${call}('adds', () => { expect(add(1, 2)).toBe(3); });\n` });
const boxes = (mark) => ({ 'specs/001-a/tasks.md': `- [${mark}] T001 Add\n` });

/** A commit at noon of every fourth day, up to Tuesday 2026-05-19. `changes` replaces some, by their index. */
function buildHistory(changes = {}) {
  const commits = Array.from({ length: 34 }, (_, index) => ({
    date: MONDAY + (2.5 + 4 * index) * DAY,
    files: index === 0 ? suite('test') : { 'a.js': `${index}\n` },
    ...changes[index],
  }));
  return importHistory(commits);
}

const listSteps = (report) => report.tables.next_steps.rows;
const save = (report) => join(scratch({ 'report.json': JSON.stringify(report) }), 'report.json');

describe('a history with a skipped test and a withdrawn task', () => {
  const prepare = async () => {
    const repo = buildHistory({
      20: { files: suite('test.skip'), message: AGENT },
      22: { files: boxes('x') },
      23: { files: boxes(' ') },
    });
    return { repo, report: await baseline({ repo: repo.dir }) };
  };

  test('covers the 13 whole weeks before the snapshot, with all that a clone can answer', async () => {
    const { repo, report } = await prepare();
    expect(report.subject).toMatchObject({
      since: '2026-02-16T00:00:00Z',
      cutoff: '2026-05-17T23:59:59.999Z',
    });
    const count = repo.git(
      'rev-list',
      '--count',
      '--since=2026-02-16T00:00Z',
      '--until=2026-05-17T23:59Z',
      'main',
    );
    expect(valuesOf(report)).toMatchObject({
      'commits.total': Number(count),
      'reverts.reverted': 0,
      'done.false': 1,
    });
    expect(valuesOf(report)['lines.agent_added']).toBe(1);
    const weeks = report.tables.series.rows.filter(({ metric }) => metric === 'flow.commits');
    expect(weeks.map(({ partial }) => partial)).toEqual(Array(13).fill(false));
    expect(listSteps(report)).toMatchObject([
      { rank: 1, step: 'done-gate', value: 1, of: 1 },
      { rank: 2, step: 'test-gate', value: 1, of: Number(count), caught: 1, cost: 1 },
      { rank: 3, step: 'export-prs' },
    ]);
  });

  test('is an ordinary report: audit gives it again, verify accepts it and notices an edited step', async () => {
    const { repo, report } = await prepare();
    const { options, since, cutoff } = report.subject;
    expect((await audit({ ...options, since, cutoff, repo: repo.dir })).digest).toBe(report.digest);
    expect((await verify({ report: save(report), repo: repo.dir })).outcome).toBe('pass');
    const before = await baseline({ repo: repo.dir, cutoff: '2026-04-26' });
    expect(before.subject.since).toBe('2026-01-26T00:00:00Z');
    expect((await compare({ before: save(before), after: save(report) })).outcome).toBe('pass');
    const edited = structuredClone(report);
    edited.tables.next_steps.rows[0].caught = 99;
    const { findings } = await verify({ report: save(edited), repo: repo.dir });
    expect(findings.map(({ code }) => code)).toContain('table-differs');
  });

  test('the command fits one screen, writes nothing, and has the detail behind --verbose', async () => {
    const { repo } = await prepare();
    const cwd = scratch();
    const { stdout, status } = recount(['baseline', repo.dir], { cwd });
    expect([status, readdirSync(cwd)]).toEqual([0, []]);
    expect(stdout.split('\n').length).toBeLessThanOrEqual(40);
    expect(stdout).toContain('13 weeks, 2026-02-16 to 2026-05-17');
    expect(stdout).toContain('recount init --gates');
    expect(stdout).not.toContain('lines.removed');
    expect(recount(['baseline', repo.dir, '--verbose']).stdout).toContain('lines.removed');
    expect(recount(['audit', repo.dir]).stdout.trim().split('\n').at(-1)).toContain('recount baseline');
  });
});

test('where nothing went wrong, no gate is worth adding', async () => {
  const steps = listSteps(await baseline({ repo: buildHistory().dir }));
  expect(steps.map(({ step }) => step)).toEqual(['no-gate', 'export-prs']);
  expect(steps[0]).toMatchObject({ action: 'No gate is worth adding yet', value: 0 });
});

test('a history whose tests nobody edited is not called clean', async () => {
  const [untouched] = listSteps(await baseline({ repo: buildHistory().dir }));
  expect(untouched.found).toContain('none edited a test');
  const stricter = {
    'test/a.test.js': suite('test')['test/a.test.js'].replace(' });', ' expect(f()).toBe(1); });'),
  };
  const [edited] = listSteps(await baseline({ repo: buildHistory({ 20: { files: stricter } }).dir }));
  expect(edited).toMatchObject({ step: 'no-gate', found: expect.not.stringContaining('none edited') });
});

describe('a test file that cannot be read', () => {
  const broken = { 22: { files: { 'test/b.test.js': "test('b', (() => {\n" } } };

  test('is no reason for the test gate', async () => {
    const report = await baseline({ repo: buildHistory(broken).dir });
    expect(report.tables['tests.what_if'].rows[1]).toMatchObject({ stopped: 1, stopped_unreadable: 1 });
    const found = expect.stringContaining('cannot read a test file in 1 change');
    expect(listSteps(report)[0]).toMatchObject({ step: 'no-gate', value: 0, found });
  });

  test('adds to its cost', async () => {
    const repo = buildHistory({ ...broken, 20: { files: suite('test.skip') } });
    const [first] = listSteps(await baseline({ repo: repo.dir }));
    expect(first).toMatchObject({ step: 'test-gate', value: 1, caught: 1, cost: 2 });
  });

  test('is named beside what was found, if only the clone lacks it', async () => {
    const large = { 'test/b.test.js': `test('b', () => {});\n${'// more\n'.repeat(200)}` };
    const repo = buildHistory({ 20: { files: suite('test.skip') }, 22: { files: large } });
    const clone = join(scratch(), 'clone');
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.git('clone', '--quiet', '--bare', '--filter=blob:limit=1k', pathToFileURL(repo.dir).href, clone);
    const [first] = listSteps(await baseline({ repo: clone, skip_missing: true }));
    expect(first).toMatchObject({
      value: 1,
      cost: 1,
      found: expect.stringContaining('files to judge 1 more'),
    });
  });

  test('leaves the answer open if only the clone lacks it, and the step that fetches it gives the answer', async () => {
    const repo = buildHistory({ 20: { files: suite('test.skip') } });
    const clone = join(scratch(), 'clone');
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.git('clone', '--quiet', '--bare', '--filter=blob:none', pathToFileURL(repo.dir).href, clone);
    const [first] = listSteps(await baseline({ repo: clone, skip_missing: true }));
    expect(first.step).toBe('fetch-files');
    const [fetch, measure] = first.command.split(' && ').map((command) => split(command).slice(1));
    repo.git('-C', clone, ...fetch);
    const { json } = recount([...measure, '--format', 'json'], { cwd: clone });
    expect(listSteps(json)[0]).toMatchObject({ step: 'test-gate', value: 1 });
  });
});

test('an empty window is no reason to go without a gate', async () => {
  const { dir, ids } = buildHistory();
  const report = await baseline({
    repo: dir,
    ref: 'main~2',
    since: '2027-01-01',
    tz: 'Asia/Tokyo',
    lines: false,
  });
  const command = `recount baseline --ref ${ids.at(-3).slice(0, 12)} --tz Asia/Tokyo`;
  expect(listSteps(report)).toMatchObject([{ step: 'measure-more', command }]);
});

test.each([
  {},
  { from: 'main~3', lines: false, skip_missing: true },
  { ref: 'main~9', tz: 'Asia/Tokyo', exclude_paths: 'test/**', every: 'month', where: 'class!=bot' },
])('the command that saves the report gives the same report, with %j', async (options) => {
  const { dir } = buildHistory();
  const report = await baseline({ repo: dir, ...options });
  const words = split(listSteps(report)[0].command).slice(1);
  expect(JSON.parse(recount([...words, '--format', 'json'], { cwd: dir }).stdout).digest).toBe(report.digest);
});

test('that command keeps the zeros of the quiet weeks that end a window', async () => {
  const { dir } = importHistory(
    [1, 100, 130].map((day) => ({ date: MONDAY + day * DAY, files: { 'a.js': `${day}\n` } })),
  );
  const report = await baseline({ repo: dir });
  expect(report.tables.series.rows.findLast(({ metric }) => metric === 'flow.commits').value).toBe(0);
  const words = split(listSteps(report)[0].command).slice(1);
  expect(recount([...words, '--format', 'json'], { cwd: dir }).json.digest).toBe(report.digest);
});

test('the summary says when an older branch landed, which its other figures leave out', async () => {
  const onDay = (day, more) => ({ date: MONDAY + day * DAY, files: { [`${day}.js`]: '1\n' }, ...more });
  const { dir } = importHistory([
    onDay(0),
    onDay(1, { message: AGENT, parents: [0] }),
    onDay(100, { parents: [0, 1] }),
    onDay(130),
  ]);
  const text = await render(await baseline({ repo: dir }), 'text', { summary: true });
  expect(text.replace(/\s+/g, ' ')).toContain(
    "1 commit landed in the window but was committed before it, 1 with an agent's mark.",
  );
});

test('the summary says that the trend lacks a task that was reopened in a later week', async () => {
  const summarize = async (reopenedAt) => {
    const repo = buildHistory({ 21: { files: boxes('x') }, [reopenedAt]: { files: boxes(' ') } });
    return render(await baseline({ repo: repo.dir }), 'text', { summary: true });
  };
  // Commit 21 is on a Wednesday, and commit 22 on the Sunday after it.
  expect(await summarize(22)).not.toContain('The trends lack');
  expect(await summarize(23)).toContain('The trends lack 1 false DONE');
});

test('the summary says that the trends lack a branch that landed in a later week', async () => {
  const onDay = (day, more) => ({ date: MONDAY + day * DAY, files: { [`${day}.js`]: '1\n2\n' }, ...more });
  const { dir } = importHistory([
    onDay(0),
    onDay(4),
    onDay(9, { parents: [0, 1], files: { '4.js': '1\n2\n' } }),
  ]);
  const text = await render(await baseline({ repo: dir }), 'text', { summary: true });
  expect(text).toContain('The trends lack 1 commit and 2 added lines');
});

test('the reports of two windows are saved in two folders', async () => {
  const { dir } = buildHistory();
  const reports = [await baseline({ repo: dir, cutoff: '2026-04-26' }), await baseline({ repo: dir })];
  const folders = reports.map((report) => split(listSteps(report)[0].command).at(-1));
  expect(folders).toEqual(['baseline-2026-04-26', 'baseline-2026-05-17']);
});

test('the test gate says to bring along the policy that it was tried under', async () => {
  const { dir } = buildHistory({ 20: { files: suite('test.skip') } });
  const policy = join(scratch({ 'p.yml': 'schema: recount.test-policy/1\n' }), 'p.yml');
  const getEffect = async (options) => listSteps(await baseline({ repo: dir, ...options }))[0].effect;
  expect(await getEffect({ test_policy: policy })).toContain('copy your policy');
  expect(await getEffect({})).not.toContain('copy your policy');
});

test('it says that no step rests on settings from after the window, and how to judge them', () => {
  const cwd = buildHistory().dir;
  const unprotected = {
    branch: 'main',
    protection: { message: 'Branch not protected' },
    rules: [],
    rulesets: [],
  };
  const file = join(scratch({ 'settings.json': JSON.stringify(unprotected) }), 'settings.json');
  const run = (date) =>
    recount(['baseline', '--settings', file, '--settings-observed-at', date], { cwd }).stderr;
  expect(run('2026-05-01')).not.toContain('No step rests');
  const [, command] = /No step rests.* run: recount (.*)/.exec(run('2026-06-01'));
  expect(valuesOf(recount([...split(command), '--format', 'json'], { cwd }).json)['controls.checks']).toBe(0);
});

test('a series warns if dates that are out of order put a commit in several weeks', async () => {
  const listCodes = async (days) => {
    const { dir } = importHistory(
      days.map((day) => ({ date: MONDAY + day * DAY, files: { 'a.js': `${day}\n` } })),
    );
    return (await baseline({ repo: dir })).subject.remarks.map(({ code }) => code);
  };
  expect(await listCodes([0, 30, 10])).toContain('dates-out-of-order');
  expect(await listCodes([0, 10, 30])).not.toContain('dates-out-of-order');
});

test('the Markdown shows all 13 weeks', async () => {
  const markdown = await render(await baseline({ repo: buildHistory().dir }), 'md');
  expect(markdown.match(/^\| 2026-\d\d-\d\d \|/gm)).toHaveLength(13);
});

test('the summary says when installed packages make up most of the lines', async () => {
  const files = { 'node_modules/a/index.js': 'x\n'.repeat(9), 'a.js': '1\n' };
  const report = await baseline({ repo: importHistory([{ files }]).dir });
  const caution = '90.0% of the added lines are in node_modules';
  expect(await render(report, 'text', { summary: true })).toContain(caution);
  expect(await render(report, 'html')).toContain(caution);
});

test('it mentions gates that were set up after the window, and how to run a step from another folder', () => {
  const { dir } = buildHistory({
    20: { files: suite('test.skip') },
    33: { files: { '.recount/test-policy.yml': 'preset: balanced\n' } },
  });
  const { stderr } = recount(['baseline', dir], { cwd: scratch() });
  expect(stderr).toContain('The gates were set up after this window ended');
  expect(stderr).toContain(`add --repo ${dir}`);
});

test('a shorter history is covered whole, even a single commit; an empty repository says so', async () => {
  const report = await baseline({ repo: importHistory([{ files: { 'a.js': '1\n' } }]).dir });
  expect([report.subject.since, valuesOf(report)['commits.total']]).toEqual([null, 1]);
  expect(listSteps(report).map(({ step }) => step)).toEqual(['no-gate']);
  await expect(baseline({ repo: newRepository().dir })).rejects.toMatchObject({ code: 'empty-repository' });
});

test('gates that are set up are not proposed again, but owners for their files are', async () => {
  const repo = buildHistory({
    20: { files: suite('test.skip') },
    21: { files: { '.recount/test-policy.yml': 'preset: balanced\n', CODEOWNERS: '/CODEOWNERS @o/core\n' } },
  });
  expect(listSteps(await baseline({ repo: repo.dir }))[0]).toMatchObject({
    step: 'own-gate-files',
    value: 1,
    of: 2,
    command: 'recount init --gates --owner @o/core',
  });
});

test('the placeholder in the suggested command owns nothing', async () => {
  const files = { '.recount/test-policy.yml': 'preset: balanced\n', CODEOWNERS: '* @your-org/your-team\n' };
  const [first] = listSteps(await baseline({ repo: buildHistory({ 21: { files } }).dir }));
  expect(first).toMatchObject({ step: 'own-gate-files', value: 2, of: 2 });
});

describe('with an export', () => {
  const HOUR = 3600;
  const row = (number, more) =>
    ghRow(number, { created: number * HOUR, closed: number * HOUR + 60, ...more });

  test('its stalls and fast merges become steps, whose commands run as they stand', async () => {
    const repo = buildHistory();
    const rows = [
      ...[1, 2, 3, 4, 5].map((number) => row(number, { body: 'Fixes #70', reviews: [] })),
      row(6, { merged: 6 * HOUR + 60, body: '', reviews: [] }),
    ];
    const file = join(scratch({ "it's $HOME.json": JSON.stringify(rows) }), "it's $HOME.json");
    const report = await baseline({ repo: repo.dir, prs: file, root: repo.dir });
    expect(report.subject.options.pr_attempts).toBe(true);
    const steps = listSteps(report);
    expect(steps).toMatchObject([
      { step: 'require-review', value: 1, of: 1, caught: 1, cost: 1 },
      { step: 'stall-gate', value: 1, of: 1, cost: 0 },
    ]);
    const [listing, gate] = steps.map(({ command }) =>
      JSON.parse(recount([...split(command).slice(1), '--format', 'json'], { cwd: repo.dir }).stdout),
    );
    expect([listing.result.value, gate.decision]).toEqual([1, 'human']);
    expect((await verify({ report: save(report), repo: repo.dir, root: repo.dir })).outcome).toBe('pass');
  });

  test('a review is proposed only for the fast merges into lasting branches', async () => {
    const { dir } = buildHistory();
    const merge = (number, baseRefName, seconds) =>
      ghRow(number, { created: number * HOUR, merged: number * HOUR + seconds, baseRefName, reviews: [] });
    const getFirstStep = async (rows) => {
      const prs = join(scratch({ 'prs.json': JSON.stringify(rows) }), 'prs.json');
      return listSteps(await baseline({ repo: dir, prs, root: dir }))[0];
    };
    const stacked = [
      merge(1, 'feature/x', 20),
      merge(2, 'feature/x', 20),
      merge(3, 'main', HOUR),
      merge(4, 'main', HOUR),
    ];
    expect((await getFirstStep(stacked)).step).toBe('no-gate');
    const gitflow = [
      merge(1, 'develop', HOUR),
      merge(2, 'develop', HOUR),
      merge(3, 'main', 20),
      merge(4, 'x', 20),
    ];
    expect(await getFirstStep(gitflow)).toMatchObject({ step: 'require-review', value: 1, of: 3 });
    const step = await getFirstStep([...stacked, merge(5, 'main', 20)]);
    expect(step).toMatchObject({ step: 'require-review', value: 1, of: 3, cost: 3 });
    expect(
      recount([...split(step.command).slice(1), '--format', 'json'], { cwd: dir }).json.result.value,
    ).toBe(1);
  });

  test('without bodies there are no attempts, and without reviews it asks for them', async () => {
    const prs = join(scratch({ 'prs.json': JSON.stringify([row(1, { merged: HOUR + 60 })]) }), 'prs.json');
    const report = await baseline({ repo: buildHistory().dir, prs });
    expect(report.metrics['stall.attempts']).toBeUndefined();
    expect(listSteps(report).map(({ step }) => step)).toEqual(['no-gate', 'export-reviews']);
    // The new export must not replace the one that this report pins.
    expect(listSteps(report)[1].command).toMatch(/> prs-2\.json && recount baseline .*--prs prs-2\.json$/);
  });

  test('a stall exit that would have saved nothing is not proposed', async () => {
    const rows = [1, 2, 3].map((number) => row(number, { body: 'Fixes #70', reviews: [] }));
    const prs = join(scratch({ 'prs.json': JSON.stringify(rows) }), 'prs.json');
    const [first] = listSteps(await baseline({ repo: buildHistory().dir, prs }));
    expect(first).toMatchObject({ step: 'no-gate', found: expect.stringContaining('1 of 1 task stalled') });
  });
});

test.each([
  ['https://u1:secret@forge.example.test/team/shop.git', 'team/shop'],
  ['git@forge.example.test:group/team/shop.git', 'team/shop'],
  ['/srv/private/shop.git', 'shop'],
])('the origin %s names the report %s', async (url, name) => {
  const repo = importHistory([{ files: { 'a.js': '1\n' } }]);
  repo.git('remote', 'add', 'origin', url);
  const report = await baseline({ repo: repo.dir });
  expect(await render(report, 'html')).toContain(`<h1>${name}</h1>`);
  expect(JSON.stringify(report)).not.toMatch(/secret|forge\.example|private/);
});

test('the HTML links commits and pull requests only where an option or the export gives the address', async () => {
  const repo = buildHistory({ 20: { files: suite('test.skip') } });
  const listLinks = async (options) => {
    const html = await render(await audit({ repo: repo.dir, tests: true, ...options }), 'html');
    return [...new Set(html.match(/(?<=href=")http[^"]*/g))];
  };
  // A pull request that was merged before it was created is reported as a finding.
  const exportFrom = (host) => {
    const rows = [ghRow(7, { created: 60, merged: 0, url: `https://${host}/o/shop/pull/7` })];
    return join(scratch({ 'prs.json': JSON.stringify(rows) }), 'prs.json');
  };
  expect(await listLinks({})).toEqual([]);
  expect(await listLinks({ prs: exportFrom('forge.example.test') })).toEqual([]);
  expect(await listLinks({ forge_url: 'https://gitlab.example.test/o/shop.git' })).toEqual([
    `https://gitlab.example.test/o/shop/-/commit/${repo.ids[20]}`,
  ]);
  expect(await listLinks({ prs: exportFrom('github.com') })).toEqual(
    expect.arrayContaining([
      'https://github.com/o/shop/pull/7',
      `https://github.com/o/shop/commit/${repo.ids[20]}`,
    ]),
  );
  for (const address of ['javascript:alert(1)//x/y', 'https://u1:secret@example.test/o/shop'])
    await expect(listLinks({ forge_url: address })).rejects.toMatchObject({ code: 'invalid-option' });
});

test('without an origin, the folder names it', async () => {
  const folder = join(scratch(), 'shop');
  mkdirSync(folder);
  importHistory([{ files: { 'a.js': '1\n' } }]).git('clone', '--quiet', '--origin', 'up', '.', folder);
  expect((await baseline({ repo: folder })).subject.options.title).toBe('shop');
});

describe('the window', () => {
  /** A line of commits with these dates, the snapshot first. */
  function toHistory(dates) {
    const commits = dates.map((committedAt, index) => ({
      id: String(index),
      parents: index + 1 < dates.length ? [String(index + 1)] : [],
      committedAt,
    }));
    return { tip: '0', commits: new Map(commits.map((commit) => [commit.id, commit])) };
  }

  test("runs from a Monday's first moment to a Sunday's last, 13 weeks later, in any zone", () => {
    const zones = fc.constantFrom('UTC', 'Asia/Tokyo', 'America/New_York', 'Australia/Lord_Howe');
    const property = fc.property(fc.integer({ min: 0, max: 400 * 24 }), zones, (hours, tz) => {
      const snapshot = MONDAY + hours * 3_600_000;
      const history = toHistory([snapshot, snapshot - 30 * DAY, snapshot - 200 * DAY]);
      const bounds = chooseWindow(history, { since: null, cutoff: null, tz });
      const [since, end] = [Date.parse(bounds.since), Date.parse(bounds.cutoff) + 1];
      const format = new Intl.DateTimeFormat('en-GB', {
        timeZone: tz,
        weekday: 'short',
        hour: '2-digit',
        minute: '2-digit',
      });
      expect([since, end].map((instant) => format.format(instant))).toEqual(['Mon 00:00', 'Mon 00:00']);
      expect(Math.round((end - since) / DAY)).toBe(91);
      expect(snapshot - end).toBeGreaterThanOrEqual(0);
      expect(snapshot - end).toBeLessThan(7.05 * DAY);
    });
    fc.assert(property, { numRuns: 60 });
  });

  test('ends with the snapshot itself if the weeks before it are empty', () => {
    const history = toHistory([Date.UTC(2026, 4, 19, 12), Date.UTC(2025, 0, 1)]);
    expect(chooseWindow(history, { since: null, cutoff: null, tz: 'UTC' })).toEqual({
      since: '2026-02-23T00:00:00Z',
      cutoff: '2026-05-19T12:00:00Z',
    });
  });
});
