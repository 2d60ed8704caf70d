/** Reads what each change of a history did to the tests, under the policy that the gate would have used for it. */
import { RecountError } from '../../base/errors.js';
import type { OnProgress } from '../../base/progress.js';
import { formatNumber } from '../../base/readable.js';
import type { FileVersion } from '../../git/change.js';
import { createPathFilter, readBlobs } from '../../git/files.js';
import type { Repository } from '../../git/repository.js';
import { diffPairs } from '../../git/tree-diff.js';
import { MISSING_FROM_CLONE, type UnknownTestFile } from '../../model/tests/test-change.js';
import { getSpanKey, type Span, type SpanTests, type TestHistory } from '../../model/tests/test-history.js';
import { DEFAULT_TEST_POLICY, TEST_POLICY_PATH, type TestPolicy } from '../../model/tests/test-policy.js';
import { diffTestsOfPairs } from '../../test-diff/commits.js';
import { createRanker } from '../../test-diff/risk/rank.js';
import { parseTestPolicy } from './policy.js';

/** Neighbouring spans that are judged by one version of the policy. */
interface Era extends Pick<SpanTests, 'policy' | 'policyFault'> {
  /** It holds the policy file if a partial clone lacks that. */
  readonly lacking: readonly UnknownTestFile[];
  readonly spans: readonly Span[];
}

/** Neighbouring spans whose bases hold the same policy file. */
interface SpansOfFile {
  readonly file: FileVersion | undefined;
  /** A partial clone lacks a folder on the way to the policy. */
  readonly isHidden: boolean;
  readonly spans: Span[];
}

async function readEra(repository: Repository, group: SpansOfFile, skipMissing: boolean): Promise<Era> {
  const { file, isHidden, spans } = group;
  const bytes = file && (await readBlobs(repository, [file], { skipMissing })).get(file.id);
  const parsed = bytes ? await parseTestPolicy(bytes) : DEFAULT_TEST_POLICY;
  const isFaulty = parsed instanceof RecountError;
  const isLacking = isHidden || (file && !bytes);
  return {
    policy: isFaulty ? DEFAULT_TEST_POLICY : parsed,
    policyFault: isFaulty ? { line: parsed.place?.line ?? null } : undefined,
    lacking: isLacking ? [{ path: TEST_POLICY_PATH, reason: MISSING_FROM_CLONE.policy }] : [],
    spans,
  };
}

async function readEras(
  repository: Repository,
  spans: readonly Span[],
  skipMissing: boolean,
): Promise<Era[]> {
  const groups: SpansOfFile[] = [];
  const listings = spans.map((span) => ({ span, before: null, after: span.base }));
  const options = { ...createPathFilter([TEST_POLICY_PATH]), skipMissing };
  for await (const batch of diffPairs(repository, listings, options)) {
    for (const { pair, changes, missing } of batch) {
      const [file, isHidden, last] = [changes[0]?.after, missing.length > 0, groups.at(-1)];
      if (last && last.file?.id === file?.id && last.isHidden === isHidden) last.spans.push(pair.span);
      else groups.push({ file, isHidden, spans: [pair.span] });
    }
  }
  return Promise.all(groups.map((group) => readEra(repository, group, skipMissing)));
}

export interface TestHistoryOptions {
  /** If it is set, it replaces the policy of every commit. */
  readonly givenPolicy: TestPolicy | undefined;
  readonly skipMissing: boolean;
  readonly onProgress: OnProgress;
}

/** Give the spans in the order of history. */
export async function readTestHistory(
  repository: Repository,
  spans: readonly Span[],
  { givenPolicy, skipMissing, onProgress }: TestHistoryOptions,
): Promise<TestHistory> {
  const history = new Map<string, SpanTests>();
  const eras = givenPolicy
    ? [{ policy: givenPolicy, policyFault: undefined, lacking: [], spans }]
    : await readEras(repository, spans, skipMissing);
  for (const { policy, policyFault, lacking, spans: own } of eras) {
    const pairs = own.map(({ base, head }) => ({ before: base, after: head }));
    const rank = createRanker(repository, policy, { skipMissing });
    for await (const change of diffTestsOfPairs(repository, pairs, { policy, skipMissing })) {
      const { pair } = change;
      const diff = await rank(change, pair.before);
      history.set(getSpanKey({ base: pair.before, head: pair.after }), {
        headId: pair.after.id,
        diff: { ...diff, unknown: [...lacking, ...diff.unknown] },
        policy,
        policyFault,
      });
      onProgress(`Read the tests of ${formatNumber(history.size)} of ${formatNumber(spans.length)} changes`);
    }
  }
  return history;
}
