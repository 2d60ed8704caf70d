import { describe, expect, it } from 'vitest';
import { audit } from '../../src/index.js';
import { resultsOf, valuesOf } from '../support/audit.js';
import { ENGINES, importHistory, newRepository } from '../support/repository.js';
import { AGENT_MESSAGE, DAY, START } from './random-history.js';

/** Returns lines such as `a1`, `a2`, from `first` to `last`. */
const write = (name, last, first = 1) =>
  Array.from({ length: last - first + 1 }, (_, at) => `${name}${first + at}\n`).join('');
const onDay = (day, files, more) => ({ date: START + day * DAY, files, ...more });
const byAgent = (day, files, more) => onDay(day, files, { message: AGENT_MESSAGE, ...more });
const auditLines = ({ dir }, options) => audit({ repo: dir, only: 'lines', ...options });
const measure = async (repo, options) => valuesOf(await auditLines(repo, options));

it('counts no lines in the files that the snapshot marks as binary, as git does in a checkout', async () => {
  const repo = newRepository();
  const paths = [
    'a.svg',
    'a.map',
    'kept.map',
    'a.snap',
    'a.ts',
    'text/a.svg',
    'text/b.svg',
    'text/a.map',
    'text/a.snap',
  ];
  // Each file has twice the lines of the one before, so the total says which were counted.
  const files = Object.fromEntries(paths.map((path, at) => [path, write(path, 2 ** at)]));
  repo.commit({ files, date: '2026-01-01T00:00:00Z' });
  const attributes = {
    '.gitattributes':
      '[attr]opaque binary\n*.svg binary\n*.map -diff\nkept.map diff\n*.snap opaque\n*.ts -text\n',
    'text/.gitattributes': 'a.svg !diff\n*.map diff=css\nb.svg -binary\n',
  };
  repo.commit({ files: attributes, date: '2026-02-01T00:00:00Z' });
  const counts = repo.git('log', '--numstat', '--format=').match(/^\d+/gm);
  const added = counts.reduce((sum, count) => sum + Number(count), 0);
  expect(counts).toHaveLength(7);
  expect(await measure(repo)).toMatchObject({ 'lines.added': added, 'lines.surviving': added });
  expect(await measure(repo, { cutoff: '2026-01-15' })).toMatchObject({
    'lines.added': 2 ** paths.length - 1,
  });
});

describe('rework', () => {
  const history = () =>
    importHistory([
      byAgent(0, { a: write('a', 10) }),
      onDay(14, { a: write('a', 10, 3), b: write('b', 4) }),
      onDay(14.001, { a: write('a', 10, 4) }),
      byAgent(20, { c: write('c', 5) }),
      onDay(28, { b: write('b', 3), c: null }),
    ]);

  it('counts a line changed on the last day, and leaves out those that are too young', async () => {
    const repo = history();
    const { metrics, tables } = await auditLines(repo);
    expect(metrics['lines.agent_reworked_share']).toMatchObject({ value: 2 / 10, n: 10 });
    expect(metrics['lines.unmarked_reworked_share']).toMatchObject({ value: 1 / 4, n: 4 });
    expect(metrics['lines.reworked_share']).toMatchObject({ value: 3 / 14, n: 14 });
    expect(tables['lines.survival'].rows.slice(2)).toEqual([
      { days: 7, agent_lines: 15, agent_kept: 1, unmarked_lines: 4, unmarked_kept: 1 },
      { days: 14, agent_lines: 10, agent_kept: 0.8, unmarked_lines: 4, unmarked_kept: 0.75 },
    ]);
    expect(await measure(repo, { rework_days: 8 })).toMatchObject({ 'lines.agent_reworked_share': 5 / 15 });
    expect(await measure(repo, { cutoff: '2026-03-01' })).toMatchObject({
      'lines.agent_reworked_share': 7 / 15,
    });
    expect((await auditLines(repo, { cutoff: '2026-01-10' })).metrics['lines.reworked_share']).toMatchObject({
      value: null,
      reason: expect.stringContaining('--rework-days'),
    });
  });

  it('does not see a branch that was merged after the cutoff', async () => {
    const repo = importHistory([
      byAgent(0, { a: write('a', 10) }),
      onDay(1, { a: write('a', 6) }),
      onDay(20, { b: 'b\n' }, { parents: [0] }),
      onDay(30, { a: write('a', 6) }, { parents: [2, 1] }),
    ]);
    expect(await measure(repo, { cutoff: '2026-01-25' })).toMatchObject({ 'lines.agent_reworked_share': 0 });
    expect(await measure(repo)).toMatchObject({ 'lines.agent_reworked_share': 0.4 });
  });

  it('follows a line that two branches both wrote to the copy that the merge kept', async () => {
    const repo = importHistory([
      onDay(0, { a: 'top\n' }),
      byAgent(1, { a: `top\n${write('a', 4)}` }),
      onDay(2, { a: `top\n${write('a', 4)}` }, { parents: [0] }),
      onDay(3, {}, { parents: [2, 1] }),
      onDay(4, { a: `top\n${write('a', 3)}` }),
      onDay(40, {}),
    ]);
    expect(await measure(repo)).toMatchObject({
      'lines.agent_reworked_share': 1 / 4,
      'lines.agent_surviving': 0,
    });
  });
});

describe('the choice of files', () => {
  const history = () =>
    importHistory([
      byAgent(0, { 'src/a.py': write('a', 8), 'src/(g)/.b.js': write('b', 2) }),
      onDay(1, { 'src/c.py': write('c', 2), 'docs/d.md': write('d', 18), 'web/yarn.lock': write('y', 20) }),
      onDay(2, { 'src/api.pb.go': write('g', 30), 'vendor/x/v.c': write('v', 19), 'vendor/x/own.c': '' }),
      onDay(3, {
        '.gitattributes': '*.pb.go linguist-generated=true\r\nvendor/** linguist-vendored\r\n',
        'vendor/x/.gitattributes': 'own.c -linguist-vendored',
        'vendor/x/own.c': write('o', 7),
      }),
    ]);

  it('gives the share on the chosen files beside that over all files', async () => {
    const repo = history();
    for (const paths of [['**/*.{py,js}'], '**/*.py,src/(g)', ['./src/*.py', 'src/(g)/**']]) {
      expect(await measure(repo, { paths })).toMatchObject({
        'lines.added': 12,
        'lines.agent_share': 10 / 12,
        'lines.all_paths.agent_share': 10 / 109,
        'lines.all_paths.agent_surviving_share': 10 / 109,
        'lines.change_median': 6,
      });
    }
    expect(await measure(repo, { paths: 'src', exclude_paths: '**/*.go' })).toMatchObject({
      'lines.added': 12,
    });
    expect(await measure(repo, { paths: '*.py' })).toMatchObject({
      'lines.added': 0,
      'lines.agent_share': null,
    });
    await expect(measure(repo, { paths: '!docs' })).rejects.toThrow('--exclude-paths');
  });

  it("knows lock files, and what the snapshot's .gitattributes calls generated or vendored", async () => {
    const repo = history();
    const report = await auditLines(repo);
    expect(report.tables['lines.by_kind'].rows.map(({ kind, added }) => [kind, added])).toEqual([
      ['authored', 39],
      ['lock', 20],
      ['generated', 30],
      ['vendored', 20],
    ]);
    expect(valuesOf(report)).toMatchObject({
      'lines.unauthored_added': 70,
      'lines.authored.agent_share': 10 / 39,
    });
    expect(await measure(repo, { cutoff: '2026-01-03' })).toMatchObject({ 'lines.unauthored_added': 20 });
  });
});

describe('files without known lines', () => {
  it('counts no line in a binary file, a link or a submodule, and counts a last line that lacks its line feed', async () => {
    const repo = newRepository();
    repo.commit({
      files: { 'a.txt': 'one\r\ntwo', 'b.png': 'x\n\0\n', 'late-zero': `${'x'.repeat(8000)}\0\n` },
    });
    const target = repo.writeObject('blob', 'a.txt');
    repo.git(
      'update-index',
      '--add',
      '--cacheinfo',
      `120000,${target},link`,
      '--cacheinfo',
      `160000,${'1'.repeat(40)},sub`,
    );
    repo.git('commit', '--quiet', '-m', 'Link');
    expect(await measure(repo)).toMatchObject({
      'lines.added': 3,
      'lines.surviving': 3,
      'lines.unknown_changes': 0,
    });
  });

  it('gives null and names a file that is past the limit, until it is left out', async () => {
    const repo = importHistory([
      byAgent(0, { a: write('a', 3), 'dump.sql': Buffer.alloc(2 ** 25 + 1, 'x\n') }),
    ]);
    const { metrics, findings } = await auditLines(repo);
    expect(metrics['lines.added']).toMatchObject({
      value: null,
      reason: expect.stringContaining('dump.sql'),
    });
    expect(metrics['lines.surviving'].value).toBeNull();
    expect(findings).toMatchObject([{ code: 'lines-unknown', path: 'dump.sql', cause: 'too-large' }]);
    expect(await measure(repo, { exclude_paths: 'dump.sql' })).toMatchObject({
      'lines.added': 3,
      'lines.all_paths.agent_share': null,
    });
  });

  it('refuses a partial clone, and with skip_missing lists what it lacks', async () => {
    const whole = importHistory([
      byAgent(0, { a: write('a', 3), big: write('b', 900) }),
      onDay(1, { a: write('a', 5), big: write('b', 2) }),
    ]);
    const repo = whole.clone('--bare', '--filter=blob:limit=1k');
    await expect(auditLines(repo)).rejects.toMatchObject({ code: 'missing-object' });
    const reports = await Promise.all(
      ENGINES.map((engine) => auditLines(repo, { skip_missing: true, engine })),
    );
    expect(resultsOf(reports[1])).toEqual(resultsOf(reports[0]));
    expect(valuesOf(reports[0])).toMatchObject({
      'lines.added': 5,
      'lines.surviving': 5,
      'lines.unknown_changes': 2,
    });
    expect(reports[0].findings).toMatchObject([{ path: 'big', cause: 'missing', commits: 2 }]);
    for (const filter of ['blob:none', 'tree:0']) {
      const values = await measure(whole.clone('--bare', `--filter=${filter}`), { skip_missing: true });
      expect(values).toMatchObject({
        'lines.added': null,
        'lines.agent_share': null,
        'lines.surviving': null,
      });
    }
  });

  it('reads no file from before the window', async () => {
    const whole = importHistory([onDay(0, { big: write('b', 900) }), byAgent(9, { a: write('a', 3) })]);
    const repo = whole.clone('--bare', '--filter=blob:limit=1k');
    expect(await measure(repo, { since: '2026-01-05' })).toMatchObject({ 'lines.surviving': 3 });
  });
});
