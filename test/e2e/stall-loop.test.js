import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { newRepository } from '../support/repository.js';
import { scratch } from '../support/scratch.js';
import { shell } from '../support/shell.js';

function runLoop(commands, ledger = '') {
  const repo = newRepository();
  repo.commit({ files: { 'a.txt': 'start' } });
  const LEDGER = join(scratch({ ledger }), 'ledger');
  const env = { CHECK: 'test -f fixed', AUDITOR: 'false', LEDGER, ...commands };
  const { status } = shell('sh "$LOOP" T-1', {
    cwd: repo.dir,
    env: { ...env, LOOP: join(ROOT, 'examples/stall-loop.sh') },
  });
  const lines = readFileSync(LEDGER, 'utf8').slice(ledger.length).split('\n').slice(0, -1);
  return { status, roles: lines.map((line) => JSON.parse(line).role ?? 'worker') };
}

test('empty commits lead to the auditor, and then to a person', () => {
  const run = runLoop({ WORKER: 'git commit -q --allow-empty -m busy' });
  expect(run).toEqual({ status: 11, roles: ['worker', 'worker', 'auditor'] });
});

test('success and budget are the other exits', () => {
  expect(runLoop({ WORKER: 'touch fixed' })).toEqual({ status: 0, roles: ['worker'] });
  expect(runLoop({ WORKER: 'false', BUDGET: '1' })).toEqual({ status: 10, roles: ['worker'] });
});

test('a damaged ledger stops the loop before any agent opens', () => {
  expect(runLoop({ WORKER: 'touch fixed' }, '{"task":\n,\n')).toEqual({ status: 2, roles: [] });
});
