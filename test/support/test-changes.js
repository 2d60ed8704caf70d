/** Small test files, and the records of their review, for the test gate and its backtest. */

export const POLICY = '.recount/test-policy.yml';
export const SUITE = 'test/sum.test.js';
export const REASON = 'Drop a case\n\nTest-Change-Reason: negative sums are gone\n';

const ADDS = "test('adds', () => {\n  expect(sum(1, 2)).toBe(3);\n});\n";
const NEGATES = "test('negates', () => {\n  expect(negate(5)).toBe(-5);\n});\n";

export const WHOLE = ADDS + NEGATES;
export const DELETED = ADDS;
export const SKIPPED = ADDS + NEGATES.replace('test(', 'test.skip(');

export const policyOf = (...lines) => ['schema: recount.test-policy/1', ...lines, ''].join('\n');

/** A review as `gh pr list --json reviews` gives it. */
export function review(login, state, oid, submittedAt = '2026-03-01T00:10:00Z') {
  return { author: login === null ? null : { login }, state, submittedAt, commit: oid && { oid } };
}
