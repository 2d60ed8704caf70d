import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { audit, writeDemo } from '../../../src/index.js';
import { valuesOf } from '../../support/audit.js';
import { scratch } from '../../support/scratch.js';
import { foundIn } from './support.js';

test('the demo has 34 accepted runs and 5 verified, with the stale deploy and a detached HEAD', async () => {
  const dir = scratch();
  await writeDemo(dir);
  const options = {
    repo: join(dir, 'repo'),
    runs: ['runs.jsonl', 'workflow-runs.json'].map((name) => join(dir, name)),
  };
  const report = await audit({ ...options, cutoff: '2026-07-14T18:29+09:00', only: 'done,runs' });
  const lines = readFileSync(options.runs[0], 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(valuesOf(report)).toMatchObject({
    'runs.accepted': 34,
    'runs.verified': 5,
    'done.claims': lines.filter((line) => line.claimed_state).length,
    'done.false': 3,
    'runs.rollback_rate': 1 / 34,
  });
  expect(lines.filter((line) => line.rollback)).toHaveLength(2);
  const stale = lines.find(
    ({ readback, deploy }) => readback && readback.serving_revision !== deploy.revision,
  );
  expect(foundIn(report)).toContainEqual(['serving-mismatch', stale.run_id]);
  expect(foundIn(report)).toContainEqual([
    'detached-head',
    lines.find(({ result }) => result.detached_head).run_id,
  ]);
});
