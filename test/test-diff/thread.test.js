// The parser's thread.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { recount, ROOT } from '../support/cli.js';
import { importHistory } from '../support/repository.js';

const CHANGES = 240;

/** Version `n` of each file expects `n` of its second test, on line 3. The JavaScript needs its second grammar. */
const FILES = Object.entries({
  'a.test.ts': (n) =>
    `it('one', () => expect(f()).toBe(1));\nit('two', () => {\n  expect(g()).toBe(${n});\n});\n`,
  'b.test.js': (n) => `const a: number = 1;\nit('two', () => {\n  expect(h(a)).toBe(${n});\n});\n`,
  'test_c.py': (n) => `import c\ndef test_two():\n    assert c.g() == ${n}\n`,
});

it.each(['cli', 'library'])("builds the parser's thread beside the %s", (bundle) =>
  expect(existsSync(join(ROOT, 'dist', bundle, 'tree-thread.js'))).toBe(true),
);

it('finds each edit of a history that is long enough for a thread, around files that cannot be read', () => {
  const edits = Array.from({ length: CHANGES }, (_, index) => {
    const [path, version] = FILES[index % FILES.length];
    const unreadable = index % 80 === 40 ? `it('deep', () => ${'['.repeat(700)}${']'.repeat(700)});` : 'it((';
    const others = index % 40 === 0 ? { [`bad-${index}.test.ts`]: unreadable } : {};
    return { path, files: { [path]: version(index + 1), ...others } };
  });
  const start = { files: Object.fromEntries(FILES.map(([path, version]) => [path, version(0)])) };
  const { dir, ids } = importHistory([start, ...edits]);

  const { json, stderr } = recount(['audit', dir, '--tests', '--only', 'tests', '--format', 'json']);

  expect(stderr).toBe('');
  expect(json.findings.flatMap(({ reason }) => reason ?? []).toSorted()).toEqual([
    ...Array(3).fill('cannot be parsed near line 1'),
    ...Array(3).fill('is nested over 600 levels deep'),
  ]);
  const found = json.findings
    .filter(({ code }) => code === 'expectation-changed')
    .map(({ commit, path, line, after }) => `${commit} ${path}:${line} ${/\d+/.exec(after)[0]}`);
  expect(found.toSorted()).toEqual(
    edits.map(({ path }, index) => `${ids[index + 1]} ${path}:3 ${index + 1}`).toSorted(),
  );
});
