// What holds for a whole change in any language: which files are read, moves between files, and unreadable files.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createTestDiffer } from '../../src/test-diff/change.js';
import { diffTests, makeChange, findCodes, diffFiles } from './change.js';

const ADDS = `it('adds', () => {\n  const sum = add(1, 2);\n  expect(sum).toBe(3);\n});\n`;
const HALVES = `it('halves', () => {\n  expect(half(8)).toBe(4);\n});\n`;
const BOTH = ADDS + HALVES;

describe('a finding', () => {
  it('has the file, line, test, and before and after', async () => {
    const suite = (tests) => `describe('maths', () => {\n${tests}});\n`;
    const { findings } = await diffFiles(
      { 'a.test.js': suite(BOTH) },
      { 'a.test.js': `// é\n${suite(ADDS.replace('(3)', '(5)'))}` },
    );
    expect(findings).toEqual([
      {
        code: 'expectation-changed',
        path: 'a.test.js',
        line: 5,
        test: 'maths > adds',
        before: 'expect(sum).toBe(3);',
        after: 'expect(sum).toBe(5);',
      },
      {
        code: 'test-deleted',
        path: 'a.test.js',
        line: 6,
        test: 'maths > halves',
        before: 'halves',
        after: null,
      },
    ]);
  });

  it('shows what a variable holds where the assertion reads the same', async () => {
    const test = (value) => ({
      'test_a.py': `def test_a():\n    expected = ${value}\n    assert f() == expected\n`,
    });
    const [{ before, after }] = (await diffFiles(test('[1, 2]'), test('[1]'))).findings;
    expect([before, after]).toEqual([
      'assert f() == expected with [1, 2]',
      'assert f() == expected with [1]',
    ]);
  });
});

describe('across files', () => {
  it.each([
    ['a file renamed', { 'a.test.js': BOTH }, { 'test/b.spec.ts': BOTH }, ''],
    ['a file split', { 'a.test.js': BOTH }, { 'b.test.js': ADDS, 'c.test.js': HALVES }, ''],
    [
      'a test moved and renamed',
      { 'a.test.js': BOTH, 'b.test.js': '' },
      { 'a.test.js': ADDS, 'b.test.js': HALVES.replace('halves', 'divides') },
      '',
    ],
    [
      'checks moved to a shared helper',
      { 'a.test.js': HALVES },
      {
        'a.test.js': HALVES.replace('expect(half(8)).toBe(4)', 'halfIs(8, 4)'),
        'test/help.js': 'export function halfIs(n, m) { expect(half(n)).toBe(m); }',
      },
      '',
    ],
    [
      'line ends and a byte order mark',
      { 'a.test.js': BOTH },
      { 'a.test.js': `\uFEFF${BOTH.replaceAll('\n', '\r\n')}` },
      '',
    ],
    [
      'a move that hides an edit',
      { 'a.test.js': BOTH },
      { 'b.test.js': BOTH.replace('(3)', '(5)') },
      'expectation-changed',
    ],
    ['a move that drops a test', { 'a.test.js': BOTH }, { 'b.test.js': ADDS }, 'test-deleted'],
    [
      'a shared helper gutted',
      { 'test/help.js': 'export function isOk(r) { expect(r.ok).toBe(true); }' },
      { 'test/help.js': 'export function isOk(r) {}' },
      'assertion-removed',
    ],
    [
      'a helper that stops throwing',
      { 'test/fake.py': 'def read(x):\n    if x is None:\n        raise KeyError()\n' },
      { 'test/fake.py': 'def read(x):\n    return x\n' },
      '',
    ],
  ])('%s', async (_, before, after, codes) => {
    expect(await findCodes(before, after)).toBe(codes);
  });

  it.each([
    ['a.test.js', 'a.test.js.bak', BOTH],
    ['a.test.js', 'a.js', BOTH],
    ['test/a.test.js', 'test/fixtures/a.test.js', BOTH],
    ['tests/test_a.py', 'tests/old_a.py', 'def test_a():\n    assert f() == 1\n'],
    ['tests/test_a.py', 'tests/_test_a.py', 'def test_a():\n    assert f() == 1\n'],
    ['a_test.go', '_a_test.go', 'package a\nfunc TestA(t *testing.T) { assert.Equal(t, 1, F()) }\n'],
    ['spec/a_spec.rb', 'spec/a.rb', "it('works') { expect(f).to eq 1 }\n"],
    [
      'src/test/java/ATest.java',
      'src/test/java/ACheck.java',
      'class A { @Test void a() { assertEquals(1, f()); } }\n',
    ],
  ])('%s renamed to %s is out of the runner’s sight', async (from, to, text) => {
    expect(await findCodes({ [from]: text }, { [to]: text })).toBe('test-deleted');
  });

  it('lets an expected name follow a renaming in the code, and nothing else', async () => {
    const test = (name) => `it('fails', () => { expect(f()).toBe(${name}); });`;
    const before = { 'a.test.js': test('OLD'), 'a.js': 'export const OLD = 1, OTHER = 2;' };
    expect(
      await findCodes(before, { 'a.test.js': test('NEW'), 'a.js': 'export const NEW = 1, OTHER = 2;' }),
    ).toBe('');
    expect(await findCodes(before, { ...before, 'a.test.js': test('OTHER') })).toBe('expectation-changed');
  });

  it.each([
    ['4', ''],
    ['5', 'expectation-changed'],
  ])('reads a literal that became a constant of value %s', async (value, codes) => {
    const after = { 'a.test.js': HALVES.replace('(4)', '(HALF)'), 'a.js': `export const HALF = ${value};\n` };
    expect(await findCodes({ 'a.test.js': HALVES }, after)).toBe(codes);
  });

  it('obeys a policy’s paths', async () => {
    expect(await findCodes({ 'checks/a.js': BOTH }, {})).toBe('');
    expect(await findCodes({ 'checks/a.js': BOTH }, {}, { testPaths: ['checks/**'] })).toBe('test-deleted');
    expect(await findCodes({ 'old/a.test.js': BOTH }, {}, { ignorePaths: ['old/**'] })).toBe('');
  });
});

describe('unknown, never clean', () => {
  it.each([
    ['a.test.js', BOTH, `${ADDS}it('x', ( => {`, 'cannot be parsed near line 5'],
    ['a.test.js', ') (', BOTH, 'cannot be parsed near line 1 before the change'],
    ['a.test.js', BOTH, Buffer.from(BOTH, 'utf16le'), 'is not UTF-8 text'],
    ['a.test.js', BOTH, `${BOTH}//${'x'.repeat(2 ** 21)}`, 'is larger than 2 MiB'],
    ['a.test.js', BOTH, `x = ${'['.repeat(700)}${']'.repeat(700)}`, 'is nested over 600 levels deep'],
    [
      'tests/CartTests.kt',
      'a',
      'b',
      'is in a language that has no grammar, and what was line 1 of its tests was changed or removed',
    ],
    ['package.json', '{}', '{', 'is not valid JSON'],
  ])('case %#, %s', async (path, before, after, reason) => {
    expect(await diffFiles({ [path]: before }, { [path]: after })).toMatchObject({
      findings: [],
      unknown: [{ path, reason }],
    });
  });

  it('a content that is missing', async () => {
    const [files] = makeChange({ 'a.test.js': BOTH }, { 'a.test.js': ADDS });
    expect((await diffTests(files, async () => new Map())).unknown).toEqual([
      { path: 'a.test.js', reason: 'its content is missing' },
    ]);
  });

  it('a source file of which either version is missing', async () => {
    const [files, load] = makeChange(
      { 'src/a.js': 'run();' },
      { 'src/a.js': 'if (!process.env.VITEST) run();' },
    );
    for (const lacking of [files[0].before, files[0].after]) {
      const { unknown } = await diffTests(files, (ids) => load(ids.filter((id) => id !== lacking)));
      expect(unknown).toEqual([{ path: 'src/a.js', reason: 'its content is missing' }]);
    }
  });

  it.each([
    ['a zero byte', '// \0'],
    ['over 2 MiB of comments', '// padding\n'.repeat(200_000)],
  ])('but not a source file with %s, which hides nothing', async (_, padding) => {
    const after = `if (!process.env.VITEST) run();\n${padding}`;
    const { findings } = await diffFiles({ 'src/a.js': 'run();' }, { 'src/a.js': after });
    expect(findings.map(({ code }) => code)).toEqual(['test-detected']);
  });

  it('ends on values that double at each step, and on helpers that call each other', async () => {
    const steps = Array.from(
      { length: 60 },
      (_, n) => `const v${n + 1} = [v${n}, v${n}]; function f${n}() { f${n + 1}(); f${n + 1}(); f0(); }`,
    ).join('\n');
    const test = (start) => ({
      'a.test.js': `it('a', () => { const v0 = ${start}; ${steps} f0(); expect(g()).toEqual(v60); });`,
    });
    expect(await findCodes(test(1), test(2))).toBe('expectation-changed');
  });
});

it.each([
  ['a.test.ts', "const real = await vi.importActual<typeof import('./a')>('./a');"],
  ['a.test.ts', "const real = await load<\n  typeof import('./a')\n>('./a'); type T = import('./a').T;"],
  [
    'a.test.ts',
    "import data from './a.json' with { type: 'json' }; await using db = open(); const x = { a: 1 } satisfies A;",
  ],
  [
    'a.test.ts',
    'export type * from "./a"; @sealed class A<const T> { accessor n = 1; static { init(); } #p = 1n; }',
  ],
  [
    'a.test.js',
    "import data from './a.json' with { type: 'json' }; const view = <A {...b}>c &amp; d</A>; a ??= b?.c;",
  ],
  ['a.test.js', '// @flow\nconst n: number = 1;'],
  [
    'test_a.py',
    'type A[T] = list[T]\nwith (a as b, c as d):\n    x = f"{y["z"]!r:>{n}}"\nmatch x:\n    case [1, *r]: pass\ntry: f()\nexcept* E: pass',
  ],
  [
    'a_test.go',
    'package a\nfunc F[T ~int | ~string](x T) { for i := range 10 { _ = min(i, 1) } }\ntype S[T any] = []T',
  ],
  [
    'tests/a.rs',
    'fn f() { let Some(x) = g() else { return }; if let A(y) = x && y > 1 { c"a"; } let h = async || 1; }',
  ],
  [
    'ATest.java',
    'sealed interface S permits R {} record R(int a) implements S {} class A { int f(S s) { return switch (s) { case R(int a) when a > 1 -> 1; default -> """\n a""".length(); }; } }',
  ],
  ['a_spec.rb', 'def f(...) = g(...)\ncase x\nin {a: Integer => b} then h(b:)\nend\nlist.map { it + _1 }'],
])('reads recent syntax in %s, case %#', async (path, text) => {
  expect((await diffFiles({}, { [path]: text })).unknown).toEqual([]);
});

describe('what is loaded', () => {
  it('is nothing where no file could hold a finding', async () => {
    const [files] = makeChange(
      { 'src/a.css': '1', 'README.md': 'a' },
      { 'src/a.css': '2', 'README.md': 'b' },
    );
    const load = () => Promise.reject(new Error('loaded'));
    expect(await diffTests(files, load)).toEqual({ findings: [], unknown: [], editsExistingTests: false });
  });

  it('does not carry an alias from one version into the next', async () => {
    const file = (alias) => ({ 'a.test.js': `const slow = ${alias};\n${ADDS.replace('it', 'slow')}` });
    const differ = createTestDiffer();
    const codes = async (from, to) =>
      (await diffTests(...makeChange(file(from), file(to)), differ)).findings.map(({ code }) => code);
    expect([await codes('it', 'it.skip'), await codes('it.skip', 'it'), await codes('it', 'noop')]).toEqual([
      ['skip-added'],
      [],
      ['test-deleted'],
    ]);
  });
});

it("gives the finding that the overview's example describes", async () => {
  const overview = readFileSync(new URL('../../src/test-diff/README.md', import.meta.url), 'utf8');
  const [before, after] = [...overview.matchAll(/```js\n([^`]*)```/g)].map(([, code]) => ({
    'cart.test.js': code,
  }));
  expect((await diffFiles(before, after)).findings).toMatchObject([
    { code: 'assertion-loosened', line: 4, before: 'expect(sum).toBe(3);', after: 'assert.ok(total > 0);' },
  ]);
});
