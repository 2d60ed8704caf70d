/** Compares the words of a finding's old and new code. */
import { subtractItems } from '../../base/order.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import { listWords } from './code/tokens.js';

/** The words that a finding's code lost and gained. */
export interface Rewording {
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

export function compareWords({ before, after }: TestFinding): Rewording {
  const [oldWords, newWords] = [listWords(before ?? ''), listWords(after ?? '')];
  return { removed: subtractItems(oldWords, newWords), added: subtractItems(newWords, oldWords) };
}
