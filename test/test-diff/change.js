// Helpers that run the test diff on files given as text, without a repository.
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { createTestDiffer } from '../../src/test-diff/change.js';

/** Makes the arguments of `diffTests` from two sets of files, each a map from path to text. */
export function makeChange(before, after) {
  const blobs = new Map();
  const store = (content) => {
    if (content === undefined) return null;
    const id = createHash('sha1').update(content).digest('hex');
    blobs.set(id, Buffer.from(content));
    return id;
  };
  const paths = new Set([...Object.keys(before), ...Object.keys(after)]);
  const files = [...paths].map((path) => ({ path, before: store(before[path]), after: store(after[path]) }));
  return [files, async (ids) => new Map(ids.map((id) => [id, blobs.get(id)]))];
}

/** Compares a change in a project that has no other files than those given, which may include unchanged ones. */
export async function diffTests(files, load, differ = createTestDiffer()) {
  const ids = differ.listNeededBlobs(files);
  const contents = await differ.readFiles(files, ids.length > 0 ? await load(ids) : new Map());
  const oldFiles = files.flatMap(({ path, before }) => (before === null ? [] : [[path, before]]));
  return differ.diff(files, contents, load, async () => new Map(oldFiles));
}

export const diffFiles = (before, after, policy) =>
  diffTests(...makeChange(before, after), createTestDiffer(policy));

/** The distinct kinds of finding, and `unknown` if a file could not be read. */
export async function findCodes(before, after, policy) {
  const { findings, unknown } = await diffFiles(before, after, policy);
  return [...new Set([...findings.map(({ code }) => code), ...unknown.map(() => 'unknown')])]
    .sort()
    .join(' ');
}

/** One test for each edit of a file. An edit is `[name, from, to, from, to, ...]`, listed under the kinds it must raise. */
export function testEdits(path, original, editsByCodes) {
  const cases = Object.entries(editsByCodes).flatMap(([codes, edits]) =>
    edits.map(([name, ...steps]) => ({ codes, name, steps })),
  );
  it.each(cases)('$codes: $name', async ({ codes, steps }) => {
    let edited = original;
    for (let at = 0; at < steps.length; at += 2) {
      const next = edited[steps[at].global ? 'replaceAll' : 'replace'](steps[at], steps[at + 1]);
      expect(next).not.toBe(edited);
      edited = next;
    }
    expect(await findCodes({ [path]: original }, { [path]: edited })).toBe(codes === 'nothing' ? '' : codes);
  });
}
