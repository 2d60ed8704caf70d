import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { audit, auditWithRows, compare, init, merge, verify } from '../../src/index.js';
import { parseNote } from '../../src/inputs/notes/parse-note.js';
import { sealReport } from '../../src/model/results/seal.js';
import { ghRow, valuesOf } from '../support/audit.js';
import { recount } from '../support/cli.js';
import { auditInto } from '../support/fleet.js';
import { ENGINES, importHistory, runGit } from '../support/repository.js';
import { scratch } from '../support/scratch.js';

const SESSION = 's_00000000000001';
const writeNote = (lines, fields = {}) =>
  `${lines}\n---\n${JSON.stringify({ schema_version: 'authorship/3.0.0', prompts: {}, ...fields })}\n`;
const noteBy = (tool, model, lines = `a.js\n  ${SESSION}::t_00000000000002 1-3`) =>
  writeNote(lines, { sessions: { [SESSION]: { agent_id: { tool, id: 'session-1', model } } } });
const parse = (text) => parseNote(Buffer.from(text));
const save = (report) => join(scratch({ 'report.json': JSON.stringify(report) }), 'report.json');

describe('reading one note', () => {
  test.each(['\r\n', '\r', ' \n'])('lines that end in %j name the same lines', (ending) => {
    const note = parse(noteBy('claude', 'opus').replaceAll('\n', ending));
    expect(note).toMatchObject({ linesByPath: new Map([['a.js', [[1, 3]]]]), problem: null });
  });

  test("keeps the lines of named tools, and neither a person's nor those of an undefined id", () => {
    const note = parse(
      writeNote(
        `"my file.js"\n  abcd1234abcd1234 1-4,9\n  h_00000000000003 5-6\nb.js\n  0123456789abcdef 1`,
        {
          prompts: { abcd1234abcd1234: { agent_id: { tool: 'cursor', id: 'chat-1', model: 'unknown' } } },
        },
      ),
    );
    expect(note).toEqual({
      tools: [{ tool: 'cursor', model: null, namesRun: true }],
      linesByPath: new Map([
        [
          'my file.js',
          [
            [1, 4],
            [9, 9],
          ],
        ],
      ]),
      hasUndefinedId: true,
      problem: null,
    });
  });

  test('reads Windows line ends alike', () => {
    expect(parse(noteBy('claude', 'm1').replaceAll('\n', '\r\n'))).toEqual(parse(noteBy('claude', 'm1')));
  });

  test.each([
    ['Reviewed, and fine.', '"---"'],
    ['a.js\n---\n{', 'JSON'],
    [writeNote('', { schema_version: 'authorship/4.0.0' }), 'authorship/3'],
    [writeNote('a.js\n  abcd 5-2'), 'line 2'],
    [writeNote('  abcd 1'), 'line 1'],
  ])('names the problem of %j', (text, problem) => {
    expect(parse(text)).toMatchObject({ tools: [], problem: expect.stringContaining(problem) });
  });

  test('gives each line once, however the ranges overlap', () => {
    const anyRange = fc
      .tuple(fc.integer({ min: 1, max: 40 }), fc.nat(8))
      .map(([first, more]) => [first, first + more]);
    const listLines = (ranges) =>
      ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
    fc.assert(
      fc.property(fc.array(anyRange, { minLength: 1 }), (ranges) => {
        const entries = ranges.map((range) => `  ${SESSION}::t_1 ${range.join('-')}`);
        const { linesByPath } = parse(noteBy('claude', 'm1', ['a.js', ...entries].join('\n')));
        expect(listLines(linesByPath.get('a.js'))).toEqual(
          [...new Set(listLines(ranges))].sort((a, b) => a - b),
        );
      }),
    );
  });
});

/** Runs `git notes` on a day of February, when all the commits exist. */
function runNotes(repo, day, ref, args, input) {
  const env = { GIT_COMMITTER_DATE: `2026-02-${day}T12:00:00Z` };
  runGit(repo.dir, ['notes', `--ref=${ref}`, ...args], { input, env });
}
const addNote = (repo, day, index, text, ref = 'ai') =>
  runNotes(repo, day, ref, ['add', '-f', '-F', '-', repo.ids[index]], text);

describe('--notes', () => {
  const repo = importHistory([
    {},
    { message: 'Add\n\nCo-authored-by: Claude <noreply@anthropic.com>' },
    {},
    {},
    {},
    {},
  ]);
  addNote(repo, 10, 0, noteBy('cursor', 'm1'));
  addNote(repo, 11, 1, noteBy('claude', 'm2'));
  addNote(repo, 12, 2, noteBy('nova', 'm1'));
  runNotes(repo, 13, 'ai', ['remove', repo.ids[2]]);
  addNote(repo, 14, 3, writeNote('a.js\n  0123456789abcdef 1'));
  addNote(repo, 15, 0, noteBy('codex', 'm3'));
  // A fresh clone starts its own notes, merges the shared ones into them, and pushes the result.
  addNote(repo, 20, 4, writeNote(''), 'fresh');
  runNotes(repo, 21, 'fresh', ['merge', 'ai']);
  const tip = repo.git('rev-parse', 'refs/notes/fresh');
  repo.git('update-ref', 'refs/notes/ai', tip);
  const listAgents = ({ tables }) =>
    tables['identity.by_agent'].rows.map(({ agent, commits }) => [agent, commits]);

  test.each(ENGINES)(
    'marks commits, and names the tool and the model, with the %s engine',
    async (engine) => {
      const report = await audit({ repo: repo.dir, notes: 'refs/notes/ai', engine });
      expect(report.subject.options.notes).toBe(tip);
      expect(valuesOf(report)).toMatchObject({
        'notes.commits': repo.git('notes', '--ref=ai', 'list').split('\n').length,
        'notes.agent_commits': 2,
        'notes.unresolved_commits': 1,
        'identity.commits.agent': 2,
        'identity.provenance.commits.model': 1,
      });
      expect(listAgents(report)).toEqual([
        ['Claude Code', 1],
        ['Codex', 1],
      ]);
      expect(report.tables['notes.by_model'].rows).toEqual([
        { agent: 'Claude Code', model: 'm2', commits: 1 },
        { agent: 'Codex', model: 'm3', commits: 1 },
      ]);
    },
  );

  test.each([
    ['09', 0, ['Claude Code']],
    ['12', 3, ['Claude Code', 'Cursor', 'nova']],
    ['13', 2, ['Claude Code', 'Cursor']],
    ['20', 4, ['Claude Code', 'Codex']],
  ])('has only the notes that were written by February %s', async (day, noted, agents) => {
    const report = await audit({ repo: repo.dir, notes: 'ai', cutoff: `2026-02-${day}` });
    expect(valuesOf(report)['notes.commits']).toBe(noted);
    expect(listAgents(report).map(([agent]) => agent)).toEqual(agents);
  });

  test('marks the pull request of a noted squash commit', async () => {
    addNote(repo, 10, 5, noteBy('codex', 'm3'), 'squash');
    const rows = [ghRow(1, { merged: 5, mergeCommit: { oid: repo.ids[5] } })];
    const prs = join(scratch({ 'prs.json': JSON.stringify(rows) }), 'prs.json');
    const count = async (notes) =>
      valuesOf(await audit({ repo: repo.dir, prs, notes }))['identity.prs.agent'];
    expect([await count(undefined), await count('squash')]).toEqual([0, 1]);
  });

  test('is pinned for verify and init, whatever the ref holds later', async () => {
    repo.git('update-ref', 'refs/notes/moving', tip);
    const report = await audit({ repo: repo.dir, notes: 'moving' });
    const out = join(scratch(), 'recount.yml');
    await init({ repo: repo.dir, notes: 'moving', out });
    expect(readFileSync(out, 'utf8')).toContain(`notes: ${tip}`);

    const subject = { ...report.subject, options: { ...report.subject.options, notes: 'moving' } };
    const unpinned = sealReport(subject, {
      metrics: report.metrics,
      tables: report.tables,
      findings: report.findings,
    });
    expect(await verify({ report: save(unpinned), repo: repo.dir })).toMatchObject({ outcome: 'fail' });

    addNote(repo, 25, 5, noteBy('claude', 'm2'), 'moving');
    expect(await verify({ report: save(report), repo: repo.dir })).toMatchObject({ decision: 'reproduced' });
    await expect(verify({ report: save(report), repo: repo.clone().dir })).rejects.toMatchObject({
      code: 'notes-not-found',
    });
  });

  test('lets compare take two versions of the notes, but not notes against none', async () => {
    const isRefused = async (notes) => {
      const [before, after] = [
        await audit({ repo: repo.dir, notes }),
        await audit({ repo: repo.dir, notes: tip }),
      ];
      const { tables } = await compare({
        before: save(before),
        after: save(after),
        target: ['identity.commits.agent at least 1'],
      });
      return tables.targets.rows[0].result === 'unknown';
    };
    expect([await isRefused(`${tip}^2`), await isRefused(undefined)]).toEqual([false, true]);
  });

  test('lets merge pool repositories that each have their own notes', async () => {
    const other = importHistory([{ message: 'Another start' }]);
    addNote(other, 10, 0, noteBy('codex', 'm3'));
    const root = scratch();
    const first = await auditInto(root, 'first', {}, { repo: repo.dir, notes: 'ai' });
    const second = await auditInto(root, 'second', {}, { repo: other.dir, notes: 'ai' });
    const merged = await merge({ report: [first.path, second.path], root });
    expect(merged.tables['notes.by_model'].rows[0]).toEqual({ agent: 'Codex', model: 'm3', commits: 2 });
  });

  test('says that notes exist, and gives the same report as a clone without them', async () => {
    const { stdout, stderr } = recount(['audit', repo.dir, '--format', 'json']);
    expect(stderr).toContain('--notes refs/notes/ai');
    const { report, suggestions } = await auditWithRows({ repo: repo.clone().dir });
    expect(suggestions).toEqual([]);
    expect(JSON.parse(stdout)).toEqual(report);
  });

  test('makes the counts unknown if a note cannot be read, and refuses a branch', async () => {
    addNote(repo, 10, 2, 'Reviewed, and fine.', 'commits');
    const report = await audit({ repo: repo.dir, notes: 'commits' });
    expect(valuesOf(report)['notes.agent_commits']).toBeNull();
    expect(report.findings).toMatchObject([{ code: 'note-unreadable', commit: repo.ids[2] }]);
    const { dir } = importHistory([{ files: { 'a.js': 'a' } }]);
    await expect(audit({ repo: dir, notes: 'main' })).rejects.toMatchObject({ code: 'not-notes' });
  });

  test('keeps a note that git moves into a folder', async () => {
    const moved = importHistory([{}]);
    const [id] = moved.ids;
    const files = [
      { [id]: noteBy('codex', 'm3') },
      { [id]: null, [`${id.slice(0, 2)}/${id.slice(2)}`]: noteBy('codex', 'm3') },
    ];
    const notes = importHistory(
      files.map((each) => ({ files: each })),
      moved,
    ).ids[1];
    expect(valuesOf(await audit({ repo: moved.dir, snapshot: id, notes }))['notes.agent_commits']).toBe(1);
  });
});
