// A file that is parsed with the help of its last version must give the tree that it gives alone.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LANGUAGES } from '../../src/test-diff/languages/index.js';
import { findEdits } from '../../src/test-diff/parser/edits.js';
import { createParser } from '../../src/test-diff/parser/parser.js';
import { readTree } from '../../src/test-diff/parser/tree-reader.js';

// `body` is the lines of a test, in which `N` is a long name. `edits` are lines that change how their neighbours are read.
const FILES = {
  'a.test.ts': {
    file: ["describe('all', () => {", '})'],
    body: [
      "it('N', () => {",
      '  const N = f(1)',
      '  if (N) g()',
      '  N.h()',
      '})',
      'function N() {}',
      '[N].map(f)',
      'g(N)',
    ],
    edits: [
      'if (x)',
      'else h()',
      '/*',
      '// */',
      'x = `',
      '// `',
      '.then(f)',
      'y = z',
      'k(() => {',
      '})',
      'x =',
    ],
  },
  'test_a.py': {
    file: ['class TestAll:', ''],
    body: ['  def test_N(self):', '    N = f(1)', '    if N:', '      g(N)', '    assert N', '  N = 1'],
    edits: [
      '  @skip',
      '    else:',
      '      h()',
      '    h()',
      'def other():',
      '    x = """',
      '    # """',
      '    x = \\',
      '    while x:',
    ],
  },
  'a_test.go': {
    file: ['package a', ''],
    body: [
      'func TestN(t *testing.T) {',
      '  N := f(1)',
      '  switch N {',
      '  case 1:',
      '    g(N)',
      '    h(N)',
      '  }',
      '  N.h()',
      '}',
    ],
    edits: ['x = `', '// `', '/*', '// */', 'x = y +', 'case 2:', 'label:', 'h()'],
  },
  'a_spec.rb': {
    file: ['describe All do', 'end'],
    body: ["it 'N' do", '  N = <<~TEXT', '    N', '  TEXT', '  f(N)', '  g N', '  h(N)', 'end'],
    edits: ['x = <<~TEXT', 'TEXT', 'rescue Error', '.then', 'x = y +', 'more', 'f a,'],
  },
  'ATest.php': {
    file: ['<?php class ATest {', '}'],
    body: [
      '/** @test */',
      'public function N() {',
      '  $N = f(1);',
      '  $this->g($N);',
      '  h($N);',
      '}',
      'const N = 1;',
    ],
    edits: ['/** @dataProvider rows */', '#[Test]', 'if ($x)', 'else h();', '/*', '// */', 'h();'],
  },
  'a.bats': {
    file: ['set -e', ''],
    body: [
      'N() {',
      '  if f N',
      '  then',
      '    g N',
      '    h N',
      '  fi',
      '  cat <<EOF',
      'N',
      'EOF',
      '  k N',
      '}',
    ],
    edits: ['else', 'f &&', 'f \\', 'cat <<EOF', 'EOF', 'x="', '# "', 'h'],
  },
};

const parse = createParser(readTree);
const show = ({ kind, text, source, offsets, parts }) => [kind, text, source, offsets, parts.map(show)];
const showResult = (result) => (result.root ? JSON.stringify(show(result.root)) : result.reason);
const listNodes = (node) => [node, ...node.parts.flatMap(listNodes)];

describe.each(Object.entries(FILES))('%s', (path, { file: [start, end], body, edits }) => {
  const language = LANGUAGES.find(({ extensions }) => extensions.test(path));
  const parseLines = (lines, earlier) =>
    parse([start, ...lines, end].join('\n'), language.listGrammars(path), language.lowering, earlier);
  const original = [1, 2, 3].flatMap((n) =>
    body.map((line) => line.replaceAll('N', `${'n'.repeat(40)}${n}`)),
  );

  it('gives the same tree after any edits of lines', () => {
    const edit = fc.tuple(fc.nat(original.length), fc.nat(1), fc.subarray(edits, { maxLength: 1 }));
    return fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(edit, { maxLength: 2 }), { minLength: 3, maxLength: 3 }),
        async (versions) => {
          let [lines, earlier] = [original, await parseLines(original)];
          for (const steps of versions) {
            const edited = steps.reduce(
              (all, [at, count, added]) => all.toSpliced(at, count, ...added),
              lines,
            );
            const result = await parseLines(edited, earlier);
            expect(showResult(result)).toBe(showResult(await parseLines(edited)));
            if (result.root) [lines, earlier] = [edited, result];
          }
        },
      ),
      { seed: 7, numRuns: 20 },
    );
  });

  it('shares the statements that did not change', async () => {
    const earlier = await parseLines(original);
    const oldNodes = new Set(listNodes(earlier.root));
    const { root } = await parseLines([...original, ...body], earlier);
    expect(listNodes(root).some((node) => node.parts.length > 0 && oldNodes.has(node))).toBe(true);
  });
});

it('finds edits that turn one text into the other', () => {
  const text = fc
    .array(fc.constantFrom('', 'a', 'b'.repeat(50), 'c'.repeat(90), 'é'.repeat(600)), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    })
    .map((lines) => `${lines.join('\n')}\n`);
  fc.assert(
    fc.property(text, text, (before, after) => {
      let edited = before;
      for (const { oldStart, oldEnd, newStart, newEnd } of findEdits(before, after).reverse())
        edited = edited.slice(0, oldStart) + after.slice(newStart, newEnd) + edited.slice(oldEnd);
      expect(edited).toBe(after);
    }),
    { seed: 7, numRuns: 300 },
  );
});
