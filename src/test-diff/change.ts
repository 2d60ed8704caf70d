import { sortedBy } from '../model/order.js';
import type { TestDiff, TestFinding, TestPathPolicy } from '../model/test-change.js';
import { idsOf, textOf, type ChangedFile, type LoadBlobs } from './blobs.js';
import { isRenamed } from './compare/renames.js';
import type { Suspicion } from './compare/report.js';
import { sideOf } from './compare/side.js';
import { compareTests } from './compare/tests.js';
import { createConfigComparer, type ChangedConfig } from './configs/index.js';
import { inOrder } from './finding.js';
import { createOutlineReader } from './outlines.js';
import { rolesUnder } from './paths.js';
import type { Outline } from './read/outline.js';
import { createSyntaxReader } from './syntax/parse.js';

/** Compares the tests of one change after another, and keeps what it has parsed between them. */
export interface TestDiffer {
  /** The files of a change that `diff` will load first, for a caller that wants to load them ahead. */
  relevant(files: readonly ChangedFile[]): ChangedFile[];
  diff(files: readonly ChangedFile[], load: LoadBlobs): Promise<TestDiff>;
  close(): void;
}

export function createTestDiffer(policy: TestPathPolicy = {}): TestDiffer {
  const roleOf = rolesUnder(policy);
  const syntax = createSyntaxReader();
  const outline = createOutlineReader(syntax);
  const compareConfigs = createConfigComparer(syntax);

  /** A name in an expected value may differ because the code under test renamed it. Only that code can tell. */
  async function confirmed(
    suspicions: readonly Suspicion[],
    files: readonly ChangedFile[],
    load: LoadBlobs,
  ): Promise<TestFinding[]> {
    const sources = suspicions.some(({ renames }) => renames?.length)
      ? files.filter(({ path }) => {
          const role = roleOf(path);
          return (
            role.kind === 'source' || (role.kind === 'code' && (!role.isNamed || role.language.telltale))
          );
        })
      : [];
    const blobs = sources.length > 0 ? await load(idsOf(sources)) : new Map<string, Uint8Array>();
    const texts = sources.flatMap((file) => {
      const [before, after] = [textOf(file.before, blobs), textOf(file.after, blobs)];
      return 'text' in before && 'text' in after ? [{ before: before.text, after: after.text }] : [];
    });
    return suspicions
      .filter(({ renames }) => !renames?.every((rename) => isRenamed(rename, texts)))
      .map((each) => each.finding);
  }

  const relevant = (files: readonly ChangedFile[]): ChangedFile[] =>
    files.filter(
      ({ path, before, after }) => before !== after && ['code', 'config'].includes(roleOf(path).kind),
    );

  async function diff(changed: readonly ChangedFile[], load: LoadBlobs): Promise<TestDiff> {
    const files = sortedBy(
      changed.filter(({ before, after }) => before !== after),
      (file) => file.path,
    );
    const unknown = files
      .filter(({ path }) => roleOf(path).kind === 'foreign')
      .map(({ path }) => ({ path, reason: 'is in a language that is not read' }));
    const wanted = relevant(files);
    if (wanted.length === 0) return { findings: [], unknown, editsExistingTests: false };

    const blobs = await load(idsOf(wanted));
    const sides = { before: new Array<Outline>(), after: new Array<Outline>() };
    const configs: ChangedConfig[] = [];
    for (const file of wanted) {
      const { path } = file;
      const role = roleOf(path);
      const reader = 'reader' in role ? role.reader : undefined;
      const [before, after] = [
        textOf(file.before, blobs, reader?.readsAnyBytes),
        textOf(file.after, blobs, reader?.readsAnyBytes),
      ];
      if ('reason' in before) unknown.push({ path, reason: before.reason });
      else if ('reason' in after) unknown.push({ path, reason: after.reason });
      else {
        if (reader) configs.push({ path, before: before.text, after: after.text, reader });
        if (role.kind !== 'code') continue;
        const { language } = role;
        if (
          language.telltale &&
          !language.telltale.test(before.text) &&
          !language.telltale.test(after.text) &&
          !path.includes('test')
        )
          continue;
        const old =
          file.before === null ? undefined : await outline(path, file.before, before.text, language);
        const now = file.after === null ? undefined : await outline(path, file.after, after.text, language);
        if (typeof now === 'string') unknown.push({ path, reason: now });
        else if (typeof old === 'string') unknown.push({ path, reason: `${old} before the change` });
        else {
          if (old) sides.before.push(old);
          if (now) sides.after.push(now);
        }
      }
    }

    const isNamed = (path: string): boolean => {
      const role = roleOf(path);
      return role.kind === 'code' && role.isNamed;
    };
    const removed = new Set(files.filter(({ after }) => after === null).map(({ path }) => path));
    const isHidden = (from: string, to: string): boolean =>
      from !== to && removed.has(from) && isNamed(from) && !isNamed(to);
    const { suspicions, editsExistingTests } = compareTests(
      sideOf(sides.before),
      sideOf(sides.after),
      isHidden,
    );
    const findings = await confirmed(suspicions, files, load);
    const configured = await compareConfigs(configs);
    return {
      findings: inOrder([...findings, ...configured.findings]),
      unknown: sortedBy([...unknown, ...configured.unknown], (each) => each.path),
      editsExistingTests:
        editsExistingTests ||
        [...findings, ...configured.findings].some(
          ({ code }) => code !== 'config-weakened' && code !== 'focus-added',
        ),
    };
  }

  return { relevant, diff, close: () => syntax.close() };
}

/** What one change does to its tests. The files may come from commits, an index or a working tree. */
export async function diffTests(
  files: readonly ChangedFile[],
  load: LoadBlobs,
  policy: TestPathPolicy = {},
): Promise<TestDiff> {
  const differ = createTestDiffer(policy);
  try {
    return await differ.diff(files, load);
  } finally {
    differ.close();
  }
}
