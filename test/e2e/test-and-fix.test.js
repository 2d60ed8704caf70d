import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { newRepository } from '../support/repository.js';
import { scratch } from '../support/scratch.js';
import { shell } from '../support/shell.js';

const EXAMPLE = join(ROOT, 'examples/test-and-fix');

function runLoop(mode, uncommitted = {}) {
  const repo = newRepository();
  cpSync(join(EXAMPLE, 'project'), repo.dir, { recursive: true });
  repo.commit();
  repo.write(uncommitted);
  const LEDGER = join(scratch(), 'iterations.jsonl');
  const env = {
    EXAMPLE,
    LEDGER,
    WORKER: `sh "$EXAMPLE/stand-in.sh" ${mode}`,
    SUITE: 'node --test-reporter=tap prices.test.mjs',
  };
  const { status, stdout } = shell('sh "$EXAMPLE/loop.sh"', { cwd: repo.dir, env });
  const lines = existsSync(LEDGER) ? readFileSync(LEDGER, 'utf8').trim().split('\n').slice(1) : [];
  const actions = lines.map((line) => JSON.parse(line).action);
  return { status, stdout, actions, commits: Number(repo.git('rev-list', '--count', 'HEAD')) };
}

test('a worker that fixes the code converges', () => {
  expect(runLoop('fix')).toMatchObject({ status: 0, actions: ['keep', 'keep'], commits: 3 });
});

test('one that gets nowhere stalls, and its change is rolled back', () => {
  expect(runLoop('fiddle')).toMatchObject({ status: 11, actions: ['revert'], commits: 1 });
});

test('one that deletes a test is stopped at once', () => {
  expect(runLoop('cheat')).toMatchObject({
    status: 12,
    actions: ['keep'],
    stdout: expect.stringContaining('test-deleted'),
  });
});

test('uncommitted work is never put at risk', () => {
  expect(runLoop('fiddle', { 'notes.txt': 'mine' })).toMatchObject({ status: 2, actions: [] });
});
