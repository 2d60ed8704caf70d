import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { audit, auditWithRows, explain } from '../../src/index.js';
import { getLineage } from '../../src/model/git/lineage.js';
import { valuesOf } from '../support/audit.js';
import { importHistory, newRepository } from '../support/repository.js';

const BY_CLAUDE = '\n\nCo-authored-by: Claude <noreply@anthropic.com>\n';
const day = (number) => `2026-03-${String(number).padStart(2, '0')}T00:00:00Z`;
const DAY = 86_400;

describe('reverts that git itself wrote', () => {
  const repo = newRepository();
  const add = (name, number, mark = '') =>
    repo.commit({ files: { [name]: name }, message: `Add ${name}${mark}`, date: day(number) });
  /** git words the message, and the commit gets a fixed date. */
  const revert = (number, ...args) => {
    repo.git('revert', '--no-edit', ...args);
    const message = repo.git('log', '-1', '--format=%B');
    repo.git('reset', '--soft', 'HEAD~1');
    return repo.commit({ message, date: day(number) });
  };
  add('start', 1);
  const [gone, back] = [add('gone', 2, BY_CLAUDE), add('back', 3, BY_CLAUDE)];
  const revertOfGone = revert(4, gone);
  const revertOfBack = revert(5, '--reference', back);
  revert(6, revertOfBack);
  repo.git('switch', '--quiet', '--create', 'topic');
  const onBranch = add('topic', 7);
  repo.git('switch', '--quiet', 'main');
  const merge = repo.merge('topic', { date: day(8) });
  revert(12, '--mainline', '1', merge);

  test('counts each commit that is still reverted, and the time until it was', async () => {
    const report = await audit({ repo: repo.dir });
    // They were reverted after 2, 1, 5 and 4 days.
    expect(valuesOf(report)).toMatchObject({
      'reverts.reverted': 4,
      'reverts.share': 4 / 9,
      'reverts.agent_reverted': 1,
      'reverts.agent_share': 1 / 2,
      'reverts.time_median': 3 * DAY,
    });
    expect(report.tables['reverts.by_agent'].rows).toEqual([
      { agent: 'Claude Code', commits: 2, reverted: 1, share: 0.5 },
    ]);
  });

  test('explain and --rows name each commit and its revert', async () => {
    const { records } = await explain({ metric: 'reverts.reverted', repo: repo.dir });
    const reverted = records.rows.filter(({ value }) => value);
    expect(reverted.map(({ commit }) => commit)).toEqual([gone, revertOfBack, onBranch, merge]);
    const rows = (await auditWithRows({ repo: repo.dir })).rowFiles().get('reverts.rows.jsonl');
    expect(JSON.parse(rows.split('\n')[0])).toMatchObject({ commit: gone, reverted_by: revertOfGone });
  });

  test.each([
    ['a revert after the cutoff does not count', { cutoff: '2026-03-03' }, 0, 0],
    ['nor does a revert of a revert after it', { cutoff: '2026-03-05' }, 2, 2],
    ['a commit before --since does not count, though its revert is later', { since: '2026-03-03' }, 3, 0],
    ['nor does one that --from reaches', { from: revertOfBack }, 2, 0],
  ])('%s', async (_, options, all, agents) => {
    expect(valuesOf(await audit({ repo: repo.dir, only: 'reverts', ...options }))).toMatchObject({
      'reverts.reverted': all,
      'reverts.agent_reverted': agents,
    });
  });
});

test('a revert that is dated before its commit counts, but gives no time', async () => {
  const { dir } = importHistory([
    { message: 'Add', date: day(5) },
    { message: 'Revert "Add"', date: day(4) },
  ]);
  expect(valuesOf(await audit({ repo: dir }))).toMatchObject({
    'reverts.reverted': 1,
    'reverts.time_median': null,
  });
});

test('a range of any history holds what its tip reaches and its base does not', () => {
  const anyCommit = fc.record({ parents: fc.array(fc.nat(), { maxLength: 3 }), committedAt: fc.nat(5) });
  const anyHistory = fc.array(anyCommit, { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(anyHistory, fc.nat(), fc.nat(), (plan, first, second) => {
      const commits = plan.map(({ parents, committedAt }, index) => ({
        id: String(index),
        parents: index === 0 ? [] : parents.map((parent) => String(parent % index)),
        committedAt,
      }));
      const reached = [];
      for (const { id, parents } of commits)
        reached.push(new Set([id, ...parents.flatMap((parent) => [...reached[parent]])]));
      const [base, tip] = [first % plan.length, second % plan.length];
      const { listRange, position } = getLineage({
        commits: new Map(commits.map((commit) => [commit.id, commit])),
      });
      const expected = [...reached[tip]].filter((id) => !reached[base].has(id));
      expect(new Set(listRange(String(base), [String(tip)]).map(({ id }) => id))).toEqual(new Set(expected));
      for (const { id, parents } of commits)
        for (const parent of parents) expect(position(parent)).toBeLessThan(position(id));
    }),
  );
});

test('an audit that shortens messages gives the same figures as one that keeps them whole', async () => {
  const body = '\n\nSome prose, and\nmore of it.\n\n';
  const { dir } = importHistory([
    { message: `Start${body}` },
    { message: `Add the form${body}Model: m1`, author: 'Claude <noreply@anthropic.com>' },
    { message: `Add the list${body}Run-Id: 7`, committer: 'Cursor <cursoragent@cursor.com>' },
    { message: `aider: add the menu${body}Model: m1` },
    { message: `Add the page${body}Nova-Run: 7` },
    { message: 'Merge pull request #7 from acme/claude/page\n\nThe page', parents: [3, 4] },
    { message: `Merge branch 'empty'${body}See merge request acme/shop!8` },
    { message: 'Revert "The page"' },
    { message: `Take it out${body}This reverts merge request !8` },
    { message: `Revert "Start"` },
  ]);
  const options = { repo: dir, catalogue: [{ name: 'Nova', kind: 'agent', lines: ['Nova-Run:'] }] };
  const only = ['commits', 'identity', 'reverts'];
  // Any other evidence makes an audit keep whole messages.
  const [short, whole] = [await audit({ ...options, only }), await audit({ ...options, only, tasks: true })];
  expect(valuesOf(short)).toMatchObject({ 'identity.commits.agent': 4, 'reverts.reverted': 4 });
  expect(short.results_digest).toBe(whole.results_digest);
});

test("a line that only quotes a revert's wording reverts nothing", async () => {
  const repo = newRepository();
  const first = repo.commit({ files: { a: '1' } });
  repo.commit({ message: `Explain reverts\n\n> This reverts commit ${first}.\n` });
  expect(valuesOf(await audit({ repo: repo.dir }))['reverts.reverted']).toBe(0);
});
