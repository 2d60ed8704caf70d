/** Synthetic repositories with their exports, audited apart. */
import { join } from 'node:path';
import fc from 'fast-check';
import { auditWithRows } from '../../src/index.js';
import { at, ghRow, T0 } from './audit.js';
import { importHistory } from './repository.js';
import { writeFiles } from './scratch.js';
import { review } from './test-changes.js';

const DAY = 86_400;

/** Some records fall on each side of the cutoff, and months turn at another hour than in UTC. */
export const WINDOW = { cutoff: at(75 * DAY), tz: 'Asia/Tokyo' };

const login = fc.constantFrom('u1', 'u2', 'u3', 'dependabot[bot]', null);
const second = fc.integer({ min: 0, max: 90 * DAY });
const wait = fc.oneof(fc.integer({ min: 0, max: 240 }), fc.integer({ min: 0, max: 30 * DAY }));
const pull = fc.record({
  created: second,
  wait,
  fate: fc.constantFrom('merged', 'merged', 'merged', 'closed', 'open'),
  author: login,
  reviewer: fc.constantFrom('u1', 'u4', undefined),
  body: fc.constantFrom('', 'Generated with [Claude Code](https://claude.com/claude-code)'),
});
const attempt = fc.record({
  task: fc.constantFrom('a', 'b'),
  started: second,
  progress: fc.constantFrom(true, false, false),
  cents: fc.integer({ min: 1, max: 999 }),
});

export const repositoryPlan = fc.record({
  pulls: fc.array(pull, { maxLength: 30, size: 'max' }),
  commits: fc.array(second, { minLength: 1, maxLength: 12 }),
  attempts: fc.array(attempt, { minLength: 4, maxLength: 16, size: 'max' }),
});

export function pullRows(name, pulls) {
  return pulls.map(({ created, wait: seconds, fate, author, reviewer, body }, index) =>
    ghRow(index + 1, {
      url: `https://github.example.test/sample/${name}/pull/${index + 1}`,
      created,
      merged: fate === 'merged' ? created + seconds : null,
      closed: fate === 'open' ? null : created + seconds,
      author,
      body,
      mergedBy: fate === 'merged' ? { login: 'u1' } : null,
      reviews: reviewer ? [review(reviewer, 'APPROVED', null, at(created + Math.floor(seconds / 2)))] : [],
    }),
  );
}

/** Each repository has an attempt with known progress before the cutoff, and tasks of its own. */
export function attemptRows(name, attempts) {
  return [{ task: 'a', started: 0, progress: true, cents: 1 }, ...attempts].map((one, index) => ({
    task: `${name}-${one.task}`,
    started_at: at(one.started + index),
    progress: one.progress,
    cost_usd: one.cents / 100,
  }));
}

/** A line of commits from a root of its own. */
export function commitsOf(name, seconds) {
  const dates = [0, ...seconds].sort((a, b) => a - b).map((one) => T0 + one * 1000);
  return dates.map((date, index) => ({
    date,
    message: `Change ${name}`,
    ...(index === 0 && { parents: [] }),
  }));
}

export const historyOf = (name, seconds) => importHistory(commitsOf(name, seconds));

/** Does what `audit --out <root>/<name>` does for `merge`, with `evidence` as content by option name. */
export async function auditInto(root, name, evidence, options = {}) {
  const dir = join(root, name);
  writeFiles(dir, evidence);
  const paths = Object.fromEntries(Object.keys(evidence).map((kind) => [kind, join(dir, kind)]));
  const audited = await auditWithRows({ root, ...paths, ...options });
  writeFiles(dir, { ...Object.fromEntries(audited.mergeFiles()), 'report.json': audited.report });
  return { ...audited, dir, path: join(dir, 'report.json') };
}
