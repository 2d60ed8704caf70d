import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { audit, gateStall } from '../../src/index.js';
import { anyHistories, jsonLines, ledgerOf } from '../support/attempts.js';
import { at } from '../support/audit.js';
import { recount } from '../support/cli.js';
import { importHistory } from '../support/repository.js';
import { scratch } from '../support/scratch.js';

const attempts = join(scratch(), 'attempts.jsonl');

function gateOn(rows, options) {
  writeFileSync(attempts, typeof rows === 'string' ? rows : jsonLines(rows));
  return gateStall({ task: 'A', attempts, ...options });
}

test.each([
  ['', 'continue'],
  ['n', 'continue'],
  ['nn', 'audit'],
  ['??', 'audit'],
  ['nnN', 'human'],
  ['nnNn', 'human'],
  ['nnYn', 'continue'],
  ['nnNHn', 'continue'],
  ['nny', 'continue'],
])('after "%s", the decision is %s', async (marks, decision) => {
  const verdict = await gateOn(ledgerOf({ A: marks, B: 'nnnn' }));
  expect(verdict).toMatchObject({ decision, outcome: decision === 'continue' ? 'pass' : 'fail' });
  expect(verdict.tables.history.rows).toHaveLength(marks.length);
});

test('replaying a ledger through the gate gives the what-if table', () =>
  fc.assert(
    fc.asyncProperty(anyHistories, fc.nat(5), fc.nat(2), async (histories, pick, gap) => {
      const all = ledgerOf(histories);
      writeFileSync(attempts, jsonLines(all));
      const table = (await audit({ attempts, audit_after: 2, human_after: 2 + gap })).tables['stall.what_if'];
      const row = table.rows[pick % table.rows.length];
      const thresholds = { audit_after: row.audit_after, human_after: row.human_after };
      const tally = { attempts_saved: 0, auditors_called: 0, handovers: 0 };
      const cutShort = new Set();
      const previous = new Map();
      for (const [index, next] of all.entries()) {
        const { decision } = await gateOn(all.slice(0, index), { task: next.task, ...thresholds });
        if (decision === 'audit') tally.auditors_called++;
        if (decision === 'human') {
          if (next.progress) cutShort.add(next.task);
          if (previous.get(next.task) !== 'human') tally.handovers++;
          else if (!next.progress && next.role !== 'human') tally.attempts_saved++;
        }
        previous.set(next.task, decision);
      }
      expect(row).toMatchObject({ ...tally, tasks_cut_short: cutShort.size });
    }),
    { numRuns: 60 },
  ));

test('an empty commit does not reset the count, and nor does committing the ledger', async () => {
  const { dir, ids } = importHistory([{ files: { a: '1' } }, {}, { files: { 'attempts.jsonl': 'x' } }]);
  const rows = [0, 1].map((n) => ({
    task: 'A',
    started_at: at(n),
    base_sha: ids[n],
    result_sha: ids[n + 1],
  }));
  expect((await gateOn(rows, { repo: dir })).decision).toBe('audit');
  expect((await gateOn(rows, { repo: dir, progress: 'head-moved' })).decision).toBe('continue');
});

test('a task that is only spelt differently draws a warning', async () => {
  const { findings } = await gateOn(ledgerOf({ 'a: Fix the tab': 'nnn' }));
  expect(findings).toMatchObject([{ code: 'similar-task', level: 'warning' }]);
});

test.each([
  [
    'damage before the last line',
    '{"task":"A","sta\n{"task":"A","started_at":"2026-03-01"}\n',
    'invalid-json',
  ],
  ['an unclear time', '{"task":"B","started_at":"soon"}\n', 'invalid-time'],
  ['another kind of file', 'name,size\nx,1\n', 'not-attempts'],
  [
    'a later format',
    '{"schema":"recount.attempt/2","task":"A","started_at":"2026-03-01"}\n',
    'unknown-format',
  ],
])('%s is refused', async (_, text, code) => {
  await expect(gateOn(text)).rejects.toMatchObject({ code, exitCode: 2 });
});

test('the command exits 0 only on continue, and 2 without its ledger', () => {
  const cwd = scratch({ ledger: ledgerOf({ A: 'nn' }) });
  const gate = (task, file) => recount(['gate', 'stall', '--task', task, '--attempts', file], { cwd });
  expect(gate('new', 'ledger').status).toBe(0);
  expect(gate('A', 'ledger')).toMatchObject({ status: 1, stdout: expect.stringContaining('auditor') });
  expect(gate('A', 'missing')).toMatchObject({ status: 2, stdout: '' });
});
