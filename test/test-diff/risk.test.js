import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { readCommit } from '../../src/git/history.js';
import { withRepository } from '../../src/git/repository.js';
import { gateTests, render } from '../../src/index.js';
import { describeBehaviour } from '../../src/test-diff/risk/code/behaviour.js';
import { parseCodeFile } from '../../src/test-diff/risk/code/definitions.js';
import { diffTestsOfPairs } from '../../src/test-diff/commits.js';
import { createRanker } from '../../src/test-diff/risk/rank.js';
import { importHistory } from '../support/repository.js';
import { POLICY, policyOf } from '../support/test-changes.js';
import { RISK_CASES } from './risk-cases.js';

describe('the highest risk of a change', () => {
  const results = new Map();
  beforeAll(async () => {
    const commits = RISK_CASES.flatMap(({ before, after }) => [
      { parents: [], files: before },
      { files: after },
    ]);
    const { dir, ids } = importHistory(commits);
    await withRepository(dir, undefined, async (repository) => {
      const read = await Promise.all(commits.map((_, index) => readCommit(repository.source, ids[index])));
      const pairs = RISK_CASES.map(({ name }, index) => ({
        name,
        before: read[2 * index],
        after: read[2 * index + 1],
      }));
      const rank = createRanker(repository, {});
      for await (const change of diffTestsOfPairs(repository, pairs))
        results.set(change.pair.name, await rank(change, change.pair.before));
    });
  });

  test.each(RISK_CASES.map(({ name, risk }) => [risk, name]))('is %s where %s', (risk, name) => {
    const risks = results.get(name).findings.map((finding) => finding.risk);
    expect(['high', 'medium', 'low'].find((level) => risks.includes(level))).toBe(risk);
  });
});

describe('a change whose only finding is of low risk', () => {
  const { before, after } = RISK_CASES[0];
  const { dir, ids } = importHistory([
    { files: before },
    { files: { ...after, [POLICY]: policyOf('preset: balanced') } },
    { parents: [], files: { ...before, [POLICY]: policyOf('preset: balanced') } },
    { files: after },
  ]);
  const gate = (base, options) => gateTests({ repo: dir, base: ids[base], head: ids[base + 1], ...options });

  test('fails by default, even if it sets a preset itself', async () => {
    expect(await gate(0)).toMatchObject({ outcome: 'fail', findings: [{ risk: 'low', level: 'error' }] });
  });

  test("passes under the policy's preset balanced, with a warning in the summary and in SARIF", async () => {
    const verdict = await gate(2);
    expect(verdict).toMatchObject({ outcome: 'pass', facts: { Preset: 'balanced' } });
    expect(await render(verdict, 'md')).toMatch(/warning: expectation-changed[^]*low risk.*post\/parcel\.py/);
    expect(JSON.parse(await render(verdict, 'sarif')).runs[0].results).toMatchObject([{ level: 'warning' }]);
  });

  test("follows the caller's preset before the policy's", async () => {
    expect(await gate(0, { preset: 'balanced' })).toMatchObject({ outcome: 'pass' });
    expect(await gate(2, { preset: 'strict' })).toMatchObject({ outcome: 'fail' });
  });
});

describe('reading code without a grammar', () => {
  const listBehaviours = (path, text) =>
    parseCodeFile(path, text).definitions.map((each) => describeBehaviour(each));

  test('no comment, blank line or indentation changes the behaviour of a function', () => {
    const lines = ['export function f(a) {', 'if (a > 1) {', "return g(a, 'x // y');", '}', 'return 0;', '}'];
    const noise = fc.record({
      indent: fc.nat(8),
      comment: fc.stringMatching(/^[ -)+-~]*$/),
      isBlock: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(noise, { minLength: 6, maxLength: 6 }), (noises) => {
        const noisy = noises.map(
          ({ indent, comment, isBlock }, index) =>
            `${' '.repeat(indent)}${lines[index]} ${isBlock ? `/* ${comment} */` : `// ${comment}`}\n`,
        );
        expect(listBehaviours('a.js', noisy.join('\r\n'))).toEqual(listBehaviours('a.js', lines.join('\n')));
      }),
    );
  });

  test('a log statement changes no behaviour, even if some of its lines also stand in live code', () => {
    const call = (name) => `  ${name}(\n    a,\n  );\n`;
    const toFunction = (names) => `function f(a) {\n${names.map(call).join('')}}\n`;
    fc.assert(
      fc.property(fc.array(fc.constantFrom('console.log', 'save', 'send'), { maxLength: 8 }), (names) => {
        const calls = [...names.filter((name) => name !== 'console.log'), 'close'].map(
          (name) => `${name} ( $1 )`,
        );
        expect(listBehaviours('a.js', toFunction([...names, 'close']))).toEqual([
          `function $ ( $1 ) { ${calls.join(' ')} }`,
        ]);
      }),
    );
  });

  test('any text can be read', () => {
    const piece = fc.constantFrom(
      ...'(){}[]"\'`/*#@\\=:,\n\t '.split(''),
      'class A',
      'def f',
      'func ',
      'end',
      '"""',
      'import ',
    );
    const path = fc.constantFrom('a.js', 'a.py', 'a.go', 'a.rs', 'a.rb', 'a.java');
    fc.assert(
      fc.property(path, fc.array(piece, { maxLength: 80 }), (name, pieces) =>
        Array.isArray(listBehaviours(name, pieces.join(''))),
      ),
    );
  });
});
