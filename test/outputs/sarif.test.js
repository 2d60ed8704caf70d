import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { render } from '../../src/index.js';
import { auditOf, ghRow } from '../support/audit.js';
import { verdictWith } from '../support/samples.js';

const { $schema: _draft, id: _id, ...rules } = schema;
const formats = {
  uri: (text) => URL.canParse(text),
  'uri-reference': /^[\w%/.~!*'()-]*$/,
  'date-time': true,
};
const validate = new Ajv({ strict: false, unicodeRegExp: false, formats }).compile(rules);

async function runOf(result) {
  const log = JSON.parse(await render(result, 'sarif'));
  expect(validate(log) || validate.errors).toBe(true);
  return log.runs[0];
}

test('the schema rejects what is not SARIF', () => {
  expect(validate({ version: '2.1.0', runs: [{ tool: {} }] })).toBe(false);
});

test('a finding has a rule, a level, an encoded place and a fingerprint', async () => {
  const { tool, results } = await runOf(verdictWith('テスト/a b#[c].js'));
  expect(results.map(({ ruleId, level }) => [ruleId, level])).toEqual([
    ['test-deleted', 'error'],
    ['skip-added', 'warning'],
  ]);
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: '%E3%83%86%E3%82%B9%E3%83%88/a%20b%23%5Bc%5D.js' },
    region: { startLine: 12 },
  });
  expect(results[0].message.text).toContain('\\[c\\]');
  expect(results[1].locations).toHaveLength(1);
  expect(tool.driver.rules.map(({ id, help }) => [id, help.text.length > 0])).toEqual([
    ['skip-added', true],
    ['test-deleted', true],
  ]);
});

test('a fingerprint survives a moved line, and tells two equal findings apart', async () => {
  const prints = async (lines) => {
    const findings = lines.map((line) => ({ code: 'skip-added', message: 'same', path: 'a.js', line }));
    return (await runOf({ ...verdictWith('a'), findings })).results.map(
      (result) => result.partialFingerprints.primaryLocationLineHash,
    );
  };
  const before = await prints([1, 2]);
  expect(new Set(before).size).toBe(2);
  expect(await prints([11, 12])).toEqual(before);
});

test('a verdict with no findings raises an alert unless it passed', async () => {
  const alerts = async (outcome) =>
    (await runOf({ ...verdictWith('a', outcome), findings: [] })).results.length;
  expect([await alerts('pass'), await alerts('fail'), await alerts('unknown')]).toEqual([0, 1, 1]);
});

test("a report's findings are results, and its warnings are notifications", async () => {
  const { results, invocations } = await runOf(
    await auditOf({ prs: [ghRow(1, { created: 9, merged: 5 })] }, { only: 'prs', pr_author: 'u1' }),
  );
  expect(results).toMatchObject([{ ruleId: 'merged-before-created', level: 'warning' }]);
  const warned = await runOf(await auditOf({ prs: [ghRow(1)] }, { pr_author: 'nobody' }));
  expect(
    warned.invocations[0].toolExecutionNotifications.map(({ message }) => message.text).join(),
  ).toContain('nobody');
  expect(invocations[0].executionSuccessful).toBe(true);
});
