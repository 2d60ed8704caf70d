import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimateChange, estimateMedian, estimateShare } from '../../src/base/intervals.js';
import { audit, auditSplit, compare, render, verify } from '../../src/index.js';
import { saved } from '../commands/support.js';
import { at, ghRow, T0 } from '../support/audit.js';
import { recount } from '../support/cli.js';
import { auditInto } from '../support/fleet.js';
import { importHistory } from '../support/repository.js';
import { scratch } from '../support/scratch.js';
import { DAY } from './support.js';

const count = (length, make) => Array.from({ length }, (_, index) => make(index));
const findRow = ({ tables }, id) => tables.changes.rows.find(({ metric }) => metric === id);

describe('intervals', () => {
  test("each bound of a share's is a share that the score test would only just accept", () => {
    for (const [part, n] of [
      [81, 263],
      [1, 29],
      [500, 1000],
    ]) {
      const { low, high } = estimateShare(part / n, n);
      const score = (share) => (part / n - share) / Math.sqrt((share * (1 - share)) / n);
      expect([score(low), score(high)]).toEqual([expect.closeTo(1.96, 3), expect.closeTo(-1.96, 3)]);
    }
    expect([estimateShare(0, 20).low, estimateShare(1, 20).high]).toEqual([0, 1]);
  });

  test("a median's is the narrowest that exact binomial sums allow", () => {
    for (const n of [...count(40, (index) => index), 101, 2000]) {
      // `ways` counts the outcomes of n tosses with exactly k heads, and `below` those with fewer.
      let [k, ways, below] = [0, 1n, 0n];
      while (40n * (below + ways) <= 2n ** BigInt(n))
        [k, ways, below] = [k + 1, (ways * BigInt(n - k)) / BigInt(k + 1), below + ways];
      expect(
        estimateMedian(
          0,
          count(n, (index) => index + 1),
        ),
      ).toEqual(k === 0 ? undefined : { value: 0, low: k, high: n + 1 - k });
    }
  });

  test("a change's adds in squares the margins that face each other", () => {
    const change = estimateChange({ low: 5, value: 10, high: 13 }, { low: 16, value: 20, high: 32 });
    expect(change).toEqual({ value: 10, low: 10 - 5, high: 10 + 13 });
  });
});

/** `size` merges in each of two weeks. In the second, most are a bot's, which are merged at once. */
function twoWeeks(size) {
  const merge = (number, day, seconds, author) =>
    ghRow(number, { created: day * DAY, merged: day * DAY + seconds, author });
  return [
    ...count(size, (index) => merge(index + 1, 2, 1000 + index, 'u1')),
    ...count(size, (index) =>
      index % 4 === 0
        ? merge(size + index + 1, 9, 1000 + index, 'u1')
        : merge(size + index + 1, 9, 10, 'dependabot[bot]'),
    ),
  ];
}

async function compareWeeks(prs, options) {
  const root = scratch();
  const before = await auditInto(root, 'before', { prs }, { since: '2026-03-02', cutoff: '2026-03-08' });
  const after = await auditInto(root, 'after', { prs }, { since: '2026-03-09', cutoff: '2026-03-15' });
  return { before, after, verdict: await compare({ before: before.dir, after: after.dir, ...options }) };
}

describe('compare', () => {
  test('leads with the flow, gives intervals, and names the change of mix but no cause', async () => {
    const { verdict, before, after } = await compareWeeks(twoWeeks(40));
    expect(verdict.tables.changes.rows[0]).toMatchObject({ metric: 'flow.merged', work: 'ended' });
    expect(findRow(verdict, 'prs.merged').work).toBe('started');
    // Of 40 values, the interval runs from the 14th to the 27th.
    expect(findRow(verdict, 'flow.latency_median')).toMatchObject({
      before_low: 1013,
      before_high: 1026,
      after_low: 10,
      after_high: 10,
      reading: 'more than chance explains',
    });
    expect(findRow(verdict, 'prs.merge_rate').before_low).toBeCloseTo(40 / (40 + 1.96 ** 2), 4);
    expect(verdict.summary).toContain(
      'could explain a difference: the share of pull requests by bots went from 0.0% to 75.0%',
    );
    expect(await render(verdict)).toMatch(/Wilson[^]*does not show what caused it/);

    const bare = await compare({ before: saved(before.report), after: saved(after.report), only: 'latency' });
    expect(findRow(bare, 'latency.median')).toMatchObject({
      before_low: null,
      reading: expect.stringContaining('not kept'),
    });
    expect([findRow(bare, 'latency.fast_share').reading, bare.tables.mix.rows[0].source]).toEqual([
      'more than chance explains',
      'identity.prs.bot',
    ]);
  });

  test('takes the lines of one commit for one record, not for thousands', async () => {
    const agent = 'Work\n\nCo-authored-by: Claude <noreply@anthropic.com>';
    const commit = (day, name, lines, message) => ({
      date: T0 + day * DAY * 1000,
      message,
      files: { [name]: count(lines, (line) => `${name}${line}\n`).join('') },
    });
    const repo = importHistory([
      commit(2, 'a', 3000, 'Work'),
      commit(3, 'b', 1000, agent),
      commit(9, 'c', 1000, 'Work'),
      commit(10, 'd', 3000, agent),
    ]);
    const { verdict } = await auditSplit({
      repo: repo.dir,
      lines: true,
      split: '2026-03-09',
      since: '2026-03-02',
    });
    // Commits of 3,000 and 1,000 lines are worth 4² / (3² + 1²) = 1.6 equal ones.
    expect(findRow(verdict, 'lines.agent_share')).toMatchObject({
      before: 0.25,
      after: 0.75,
      before_high: estimateShare(0.25, 1.6).high,
      reading: 'samples too small to tell',
    });
  });

  test('says where the samples are too small to tell, and names no mix that stayed the same', async () => {
    const { verdict } = await compareWeeks(twoWeeks(3).map((row) => ({ ...row, author: { login: 'u1' } })));
    const readings = ['flow.latency_median', 'latency.fast_share'].map((id) => findRow(verdict, id).reading);
    expect([readings, verdict.tables.mix]).toEqual([Array(2).fill('samples too small to tell'), undefined]);
    expect(verdict.summary).toContain('the samples are too small to tell');
  });
});

describe('audit --split', () => {
  const root = scratch({ 'prs.json': twoWeeks(8) });
  const split = (options) =>
    auditSplit({ root, prs: join(root, 'prs.json'), split: '2026-03-09', ...options });

  test('gives what two audits and compare give', async () => {
    const { verdict } = await split({ since: '2026-03-02' });
    expect(verdict.tables).toEqual((await compareWeeks(twoWeeks(8))).verdict.tables);
  });

  test('gives each side the inputs and remarks of an audit of its own', async () => {
    const options = { root, prs: join(root, 'prs.json'), columns: { author: 'author', title: 'absent' } };
    const { before, after } = await split(options);
    for (const { report } of [before, after]) {
      const { since, cutoff, inputs } = report.subject;
      expect(inputs).toHaveLength(1);
      expect(report).toEqual(await audit({ ...options, since, cutoff }));
    }
  });

  test.each([
    [{ since: '2026-03-06' }, '2026-03-06T00:00:00Z', '2026-03-11T23:59:59.999Z'],
    [{ cutoff: '2026-03-10' }, '2026-03-07T00:00:00Z', '2026-03-10T23:59:59.999Z'],
    [{ since: '2026-01-01', cutoff: '2026-03-10' }, '2026-03-07T00:00:00Z', '2026-03-10T23:59:59.999Z'],
    // The last record is a merge 1,004 seconds into 10 March.
    [{}, '2026-03-07T23:43:15.999Z', '2026-03-10T00:16:44Z'],
  ])('has two windows of equal length: %o', async (bounds, start, end) => {
    const { before, after } = await split(bounds);
    expect([before, after].flatMap(({ report: { subject } }) => [subject.since, subject.cutoff])).toEqual([
      start,
      '2026-03-08T23:59:59.999Z',
      '2026-03-09T00:00:00Z',
      end,
    ]);
  });

  test.each([
    { since: '2026-03-09' },
    { cutoff: '2026-03-08' },
    { split: '2025-01-01' },
    { split: '2027-01-01' },
  ])('refuses an empty side: %o', async (options) => {
    await expect(split(options)).rejects.toMatchObject({ code: 'invalid-split', exitCode: 2 });
  });

  test('warns if a window reaches far past the records', async () => {
    expect((await split({ since: '2026-02-01' })).verdict.notes.join()).toMatch(
      /first record is from 2026-03-03.*last record/,
    );
  });

  test('puts its instant in the later window, and rewinds a pinned snapshot', async () => {
    const repo = importHistory([-1, 0, 1, 60].map((seconds) => ({ date: T0 + seconds * 1000 })));
    const { verdict, before } = await auditSplit({
      repo: repo.dir,
      snapshot: 'main',
      split: at(0),
      since: at(-10),
    });
    expect([findRow(verdict, 'flow.commits'), findRow(verdict, 'commits.total')]).toMatchObject(
      Array(2).fill({ before: 1, after: 2 }),
    );
    expect((await verify({ report: saved(before.report), repo: repo.dir })).outcome).toBe('pass');
  });

  test('writes both reports and their comparison, and exits 1 for a missed target', async () => {
    const flags = ['--prs', 'prs.json', '--split', '2026-03-09', '--since', '2026-03-02', '--out', 'out'];
    const { status, stdout } = recount(['audit', ...flags, '--target', 'flow.merged at least 9'], {
      cwd: root,
    });
    expect([status, stdout]).toEqual([1, expect.stringContaining('target-missed')]);
    expect(readdirSync(join(root, 'out'))).toEqual(
      expect.arrayContaining(['after', 'before', 'compare.html']),
    );
    expect((await verify({ report: join(root, 'out/after'), root })).outcome).toBe('pass');
  });
});

test('with no cutoff, a split after the last record is refused, and meets no target', async () => {
  const prs = join(scratch({ 'prs.json': JSON.stringify([ghRow(1, { merged: DAY })]) }), 'prs.json');
  const options = {
    prs,
    since: at(0),
    split: at(5 * DAY),
    target: 'flow.merged at most half of the baseline',
  };
  await expect(auditSplit(options)).rejects.toMatchObject({ code: 'invalid-split' });
});
