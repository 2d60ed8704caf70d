// Properties of the test diff that must hold for generated test files, in every language.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createTestDiffer } from '../../src/test-diff/change.js';
import { diffTests, makeChange, diffFiles } from './change.js';

// In a template, `~` is a place where a line may break, and `_` one where spaces may come and go.
const LANGUAGES = {
  'a.test.ts': {
    file: ["describe('all',_()_=>_{", '});'],
    test: ["it(~'NAME',_()_=>_{", '});'],
    comment: '//',
    quotes: true,
    checks: [
      'expect(~f(IN))~.toBe(~OUT);',
      'assert.deepEqual(~g(IN),~[OUT,~0]);',
      'expect(h(IN)).to.include(~OUT);',
    ],
  },
  'test_a.py': {
    file: ['class TestAll:', ''],
    test: ['def test\0NAME(self):', ''],
    comment: '#',
    quotes: true,
    checks: ['assert f(~IN)_==_OUT', 'self.assertEqual(~g(IN),~[OUT,~0])', 'assert (~OUT in h(IN)~)'],
  },
  'a_test.go': {
    file: ['package a', ''],
    test: ['func Test\0NAME(t *testing.T)_{', '}'],
    comment: '//',
    checks: ['if got_:=_f(~IN);_got_!=~OUT_{~t.Fatal(got)~}', 'assert.Equal(~t,~OUT,~g(IN))'],
  },
  'src/a.rs': {
    file: ['#[cfg(test)]~mod tests_{', '}'],
    test: ['#[test]~fn NAME()_{', '}'],
    comment: '//',
    checks: ['assert\0eq!(~f(IN),~OUT~);', 'assert!(~g(IN)~.contains(OUT));'],
  },
  'ATest.java': {
    file: ['class ATest_{', '}'],
    test: ['@Test~void NAME()_{', '}'],
    comment: '//',
    checks: ['assertEquals(~OUT,~f(IN));', 'assertThat(~g(IN))~.isEqualTo(~OUT);'],
  },
  'a_spec.rb': {
    file: ['describe All do', 'end'],
    test: ["it 'NAME' do", 'end'],
    comment: '#',
    quotes: true,
    checks: ['expect(~f(IN)).to eq(~OUT)', 'assert\0equal OUT,~g(IN)'],
  },
};

// Few distinct values, so that tests and checks often look alike.
const check = fc.record({ form: fc.nat(5), input: fc.nat(3), output: fc.nat(3) });
const suite = fc
  .array(fc.array(check, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 5 })
  .map((tests) => tests.map((checks, index) => ({ name: `case${index}`, checks })));
const choices = fc.array(fc.nat(11), { minLength: 7, maxLength: 31 });

/** Writes tests out, with each choice of layout taken in turn from `picks`. */
function written(path, tests, picks) {
  const { file, test, checks, comment, quotes } = LANGUAGES[path];
  let turn = 0;
  const pick = (...options) => options[picks[turn++ % picks.length] % options.length];
  const [indent, end, quote] = [pick('  ', '    ', '\t'), pick('\n', '\r\n'), quotes ? pick("'", '"') : '"'];
  const line = (depth, template) =>
    pick('', '', end, `${indent.repeat(depth)}${comment} a remark${end}`) +
    indent.repeat(depth) +
    template
      .replace(/[~_]/g, (place) =>
        place === '~' ? pick(' ', end + indent.repeat(depth + 1)) : pick('', ' ', '  '),
      )
      .replaceAll("'", quote)
      .replaceAll('\0', '_') +
    end;
  const checkLine = ({ form, input, output }) =>
    line(2, checks[form % checks.length].replace('IN', input).replace('OUT', `'v${output}'`));
  const body = tests.map(
    (each) =>
      line(1, test[0].replace('NAME', each.name)) + each.checks.map(checkLine).join('') + line(1, test[1]),
  );
  return { [path]: line(0, file[0]) + body.join('') + line(0, file[1]) };
}

const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length });
const reordered = (tests) =>
  fc
    .tuple(...tests.map((test) => shuffled(test.checks).map((checks) => ({ ...test, checks }))))
    .chain(shuffled);
const twoOrders = suite.chain((tests) => fc.tuple(fc.constant(tests), reordered(tests)));
const RUNS = { seed: 7, numRuns: 40 };

describe.each(Object.keys(LANGUAGES))('%s', (path) => {
  it('reformatted and reordered has no finding', () =>
    fc.assert(
      fc.asyncProperty(twoOrders, choices, choices, async ([tests, others], one, two) => {
        expect(await diffFiles(written(path, tests, one), written(path, others, two))).toMatchObject({
          findings: [],
          unknown: [],
        });
      }),
      RUNS,
    ));

  it('reformatted and reordered still shows one value changed', () =>
    fc.assert(
      fc.asyncProperty(twoOrders, choices, choices, async ([tests, [first, ...others]], one, two) => {
        const edited = { ...first, checks: first.checks.with(0, { ...first.checks[0], output: 9 }) };
        const { findings } = await diffFiles(
          written(path, tests, one),
          written(path, [...others, edited], two),
        );
        expect(findings).toMatchObject([
          {
            code: 'expectation-changed',
            test: expect.stringContaining(first.name),
            after: expect.stringContaining('v9'),
          },
        ]);
      }),
      RUNS,
    ));

  it('gives a change in a history the result that it has alone', () =>
    fc.assert(
      fc.asyncProperty(fc.array(suite, { minLength: 4, maxLength: 4 }), choices, async (suites, picks) => {
        const versions = suites.map((tests) => written(path, tests, picks));
        const differ = createTestDiffer();
        for (const [index, after] of versions.slice(1).entries())
          expect(await diffTests(...makeChange(versions[index], after), differ)).toEqual(
            await diffFiles(versions[index], after),
          );
      }),
      { ...RUNS, numRuns: 10 },
    ));
});
