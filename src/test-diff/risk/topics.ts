/** Compares what a test and an edit are about, by the words in their names and texts. */
import { posix } from 'node:path';
import { sum } from 'd3-array';
import { oncePerObject } from '../../base/memoize.js';
import { subtractItems } from '../../base/order.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import { simplifyName } from '../compare/renames.js';
import { cacheByText } from '../syntax/cache.js';
import { getModuleName } from './code/definitions.js';
import { listNames, listWords } from './code/tokens.js';
import type { TestCode } from './exercised.js';
import { getTestedName } from './project.js';
import type { SourceEdit } from './source-edits.js';

const COMMON_WORD =
  /^(test|should|when|with|without|that|then|return|error|exception|raise|throw|value|string|true|false|null|none|self|this|from|into|doe|work|handle|correct|const|else|have|only|name|type|assert|equal|expect)$/;

/** A large edit shares some word with any title. So at least one in this many of its words must be in the title. */
const EDITED_WORDS_PER_MATCH = 12;

const listTopicsOfText = cacheByText(500_000, (text): readonly string[] => {
  const words = text.match(/[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]{3,}/g) ?? [];
  const singulars = words.map((word) => word.toLowerCase().replace(/(?<=\w{3})s$/, ''));
  return singulars.filter((word) => word.length > 3 && !COMMON_WORD.test(word));
});

/** The words are in lower case, without a plural's `s`. Short and common ones are left out. */
export function listTopics(texts: Iterable<string>): Set<string> {
  const topics = new Set<string>();
  for (const text of new Set(texts)) for (const topic of listTopicsOfText(text)) topics.add(topic);
  return topics;
}

const getEditTopics = oncePerObject(({ path, name, addedNames, addedLiterals, lost }: SourceEdit) => ({
  moduleName: simplifyName(getModuleName(path)),
  ofName: [...listTopics([name])],
  ofFile: [...listTopics([posix.basename(path)])],
  edited: [...listTopics([...addedNames, ...addedLiterals, ...lost])],
}));

/**
 * Returns a function that says whether an edit is about the same thing as a finding. One word in common is enough only
 * for an edit in `pathsInSight`, the files that the test is known to load.
 */
export function createTopicMatcher(
  { test, before, after }: TestFinding,
  { path, wholeTest }: TestCode,
  pathsInSight: ReadonlySet<string>,
): (edit: SourceEdit) => boolean {
  const [oldWords, newWords] = [listWords(before ?? ''), listWords(after ?? '')];
  const changed = listTopics([...subtractItems(oldWords, newWords), ...subtractItems(newWords, oldWords)]);
  const ofTest = new Set([...changed, ...listTopics([test, posix.basename(path)])]);
  const [usedNames, testedName] = [new Set(listNames(wholeTest)), getTestedName(path)];
  const countShared = (topics: readonly string[]): number =>
    sum(topics, (topic) => Number(ofTest.has(topic)));
  /** Whether the test has two of the words of a name, or its only one. */
  const isMentioned = (topics: readonly string[]): boolean =>
    topics.length > 0 && countShared(topics) >= Math.min(2, topics.length);

  return (edit) => {
    const { moduleName, ofName, ofFile, edited } = getEditTopics(edit);
    if (usedNames.has(edit.name) || isMentioned(ofName) || isMentioned(ofFile)) return true;
    if (edited.some((topic) => changed.has(topic))) return true;
    if (edited.length > 0 && countShared(edited) * EDITED_WORDS_PER_MATCH >= edited.length) return true;
    const isInTestedModule = testedName.length >= 3 && moduleName.startsWith(testedName);
    return pathsInSight.has(edit.path) && (isInTestedModule || countShared(ofName) > 0);
  };
}
