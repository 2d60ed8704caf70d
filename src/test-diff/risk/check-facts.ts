/** What the rules for replaced and rewritten checks both ask about a check. */
import { oncePerObject } from '../../base/memoize.js';
import { getExpected, getRelation } from '../compare/check-parts.js';
import { compareStrength } from '../compare/strength.js';
import type { Test } from '../outline/outline.js';
import { collectLiterals, collectNames } from '../syntax/contents.js';
import { getKey } from '../syntax/keys.js';
import type { Node } from '../syntax/node.js';
import { OPAQUE_ASSERTION, type Check } from '../trace/trace.js';

export interface NewCheck {
  readonly check: Check;
  readonly test: Test;
}

/** Lists the words and signs in the literals of some code. */
export function listInputs(code: Node): Set<string> {
  const literals = [...collectLiterals([code])];
  return new Set(literals.flatMap((text) => text.match(/[\p{L}\p{N}_]+|\S/gu) ?? ['']));
}

export const getInputs = oncePerObject(({ subject }: Check) => listInputs(subject.full));

export const getNames = ({ subject }: Check): ReadonlySet<string> => collectNames(subject.full);

/** A check is about the same case as an old one if it keeps this share of its inputs. */
export const MIN_KEPT = 0.5;

const isOpaque = ({ assertion }: Check): boolean => assertion.relation === OPAQUE_ASSERTION;

export function isAsStrong(old: Check, check: Check): boolean {
  if (check.isConditional && !old.isConditional) return false;
  if (getExpected(check).some((value) => getKey(value) === getKey(check.subject.full))) return false;
  if (isOpaque(old) || isOpaque(check))
    return isOpaque(old) && (isOpaque(check) || getRelation(check) === 'equal');
  return !compareStrength(old, check).includes('assertion-loosened');
}

/** The share of the old items that are kept, from 0 to 1. */
export function measureKept(old: ReadonlySet<string>, kept: ReadonlySet<string>): number {
  return old.size === 0 ? 1 : [...old].filter((item) => kept.has(item)).length / old.size;
}

/** One check of a whole list or object can stand for several of its parts. */
export const checksMany = (check: Check): boolean =>
  getRelation(check) === 'equal' && collectLiterals(getExpected(check)).size > 1;
