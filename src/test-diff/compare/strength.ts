/** Decides whether an edited check asks for less than before (it is loosened), for something else, or for more. */
import type { TestFindingCode } from '../../model/tests/test-change.js';
import { evaluateNumber } from '../syntax/constants.js';
import { collectLiterals, collectNodes, isSubset } from '../syntax/contents.js';
import { getKey, hasSameShape } from '../syntax/keys.js';
import { findByKey, getLastName, getPart, isLiteral, NOTHING, type Node } from '../syntax/node.js';
import { wordMap } from '../syntax/word-lists.js';
import type { Check } from '../trace/trace.js';
import { getExpected, getExpectedData, getRelation, getSubjectKey } from './check-parts.js';
import { expectTheSame } from './equivalence.js';

const LOOSENED = 'assertion-loosened';
const CHANGED = 'expectation-changed';

/** How much a relation pins down about its subject. A higher rank is stricter. */
const RANK = { almostNothing: 1, rangeOrType: 2, partialMatch: 3, startOrEnd: 4, almostExact: 5, exact: 6 };

const RANKS_BY_RELATION = wordMap({
  equal: RANK.exact,
  'near unordered calledwith calledoncewith calledtimes': RANK.almostExact,
  'prefix suffix': RANK.startOrEnd,
  'above below oneof type called calledonce': RANK.rangeOrType,
  'truthy either': RANK.almostNothing,
});

function getRank({ assertion: { relation, negated } }: Check): number {
  // "Not equal to 3" rules out only one value. "Does not throw" and "is not called" keep the rank of their relation.
  if (negated && relation !== 'throws' && !relation.startsWith('called')) return RANK.almostNothing;
  return RANKS_BY_RELATION.get(relation) ?? RANK.partialMatch;
}

const isExactBoolean = ({ assertion }: Check): boolean =>
  assertion.relation === 'truthy' && assertion.matcher === 'exactly';
const leavesOneValue = (check: Check): boolean => getRelation(check) === 'equal' || isExactBoolean(check);

/** Each entry is a strict matcher, followed by a laxer matcher of the same relation. */
const STRICT_THEN_LAX = new Set([
  'strictequal equal',
  'deepstrictequal deepequal',
  'exactly truthy',
  'exactly falsy',
  'exactly falsey',
  'throwsexactly throws',
  'lessthan lessthanorequal',
  'less lessorequal',
  'less lessequal',
  'greaterthan greaterthanorequal',
  'greater greaterorequal',
  'greater greaterequal',
]);
/** Matches values that stand for many others, such as `expect.any(String)`, `mock.ANY` and `hash_including(...)`. */
const WILDCARD =
  /^(any\w*|ANY|Anything\w*|\w+(Containing|Matching|_including|_matching)|(an_)?instance_of|kind_of|be_an?)$/;
const BASE_ERROR_TYPE = /^(Error|Exception|BaseException|Throwable|RuntimeException|StandardError)$/;

/** Whether `after` differs from `before` only by wildcards or, in a partial match, by leaving something out. */
function asksForLess(before: Node, after: Node, isPartial: boolean): boolean {
  if (getKey(before) === getKey(after)) return true;
  if (WILDCARD.test(getLastName(after))) {
    return (
      getLastName(before) !== getLastName(after) || asksForLess(getPart(before, 1), getPart(after, 1), true)
    );
  }
  if (isLiteral(before) && isLiteral(after))
    return isPartial && before.kind !== 'number' && isContainedIn(after.text, before.text);
  if (before.kind !== after.kind || before.text !== after.text) return false;
  const isSameSize = before.parts.length === after.parts.length;
  if (before.kind === 'map') {
    const isLaxer = (pair: Node): boolean =>
      asksForLess(findByKey(before.parts, getPart(pair, 0).text) ?? NOTHING, getPart(pair, 1), false);
    return (isPartial || isSameSize) && after.parts.every(isLaxer);
  }
  if (before.kind === 'list' && isPartial)
    return isSubset(after.parts.map(getKey), new Set(before.parts.map(getKey)));
  return isSameSize && after.parts.every((part, index) => asksForLess(getPart(before, index), part, false));
}

/** Whether a text contains a string, or all the plain stretches of a regular expression. */
function isContainedIn(piece: string, whole: string): boolean {
  const plainWhole = whole.replaceAll('\\', '');
  const stretches = piece.split(/\\[dwsb]|\[[^\]]*\]|[.*+?^$|()]/);
  return stretches.every((stretch) => plainWhole.includes(stretch.replaceAll('\\', '')));
}

/**
 * Whether the literals that a weaker check expects also occur in a stronger one, so that both can be about one value.
 */
function isConsistent(weaker: Check, stronger: Check): boolean {
  if (getRank(weaker) <= RANK.rangeOrType || collectLiterals(getExpected(stronger)).size === 0) return true;
  const texts = collectNodes(getExpected(stronger)).map(({ text }) => text);
  const whole = texts.join(' ');
  return [...collectLiterals(getExpectedData(weaker))].every((literal) => isContainedIn(literal, whole));
}

/** No library's default tolerance is larger than this. */
const LARGEST_DEFAULT_TOLERANCE = 1e-6;

function isToleranceWider(before: Check, after: Check): boolean {
  const implied = before.tolerances.length > 0 ? 0 : LARGEST_DEFAULT_TOLERANCE;
  return after.tolerances.some((pair) => {
    const oldValue = findByKey(before.tolerances, getPart(pair, 0).text);
    return evaluateNumber(getPart(pair, 1)) > (oldValue ? evaluateNumber(oldValue) : implied);
  });
}

/** Lists by how much each number in a bound has grown. NaN stands for a difference that has no clear direction. */
function listBoundShifts(before: Node, after: Node): number[] {
  if (getKey(before) === getKey(after)) return [];
  const shift = evaluateNumber(after) - evaluateNumber(before);
  // In a subtraction or a division, a larger number can make the result smaller.
  if (!Number.isNaN(shift) || !hasSameShape(before, after) || /^[-/]$/.test(before.text)) return [shift];
  return before.parts.flatMap((part, index) => listBoundShifts(part, getPart(after, index)));
}

/** Compares two checks that differ in their expected values, and not in their relation. */
function compareExpectedValues(before: Check, after: Check): TestFindingCode[] {
  const { relation, negated } = after.assertion;
  const [oldValues, newValues] = [getExpected(before), getExpected(after)];
  const [oldValue = NOTHING, newValue = NOTHING] = [oldValues[0], newValues[0]];
  if (relation === 'either' && isSubset(oldValues.map(getKey), new Set(newValues.map(getKey))))
    return [LOOSENED];
  if (relation === 'above' || relation === 'below') {
    const shifts = listBoundShifts(oldValue, newValue).filter((shift) => shift !== 0);
    if (shifts.length === 0) return [];
    if (shifts.every((shift) => (relation === 'above' ? shift < 0 : shift > 0))) return [LOOSENED];
  }
  if (oldValue.kind === 'text' && newValue.kind === 'text') {
    // A shorter string is easier to contain, and a longer one is easier not to contain.
    const [oldText, newText] = [oldValue.text, newValue.text];
    if (relation === 'contains' && oldValues.length === 1) {
      return [(negated ? newText.includes(oldText) : oldText.includes(newText)) ? LOOSENED : CHANGED];
    }
    if (relation === 'prefix') return [!negated && oldText.startsWith(newText) ? LOOSENED : CHANGED];
    if (relation === 'suffix') return [!negated && oldText.endsWith(newText) ? LOOSENED : CHANGED];
  }

  const isPartial = getRank(after) === RANK.partialMatch || getRank(after) === RANK.startOrEnd;
  const acceptsAnyError = (value: Node): boolean =>
    /^(throws|type)$/.test(relation) && value.kind !== 'call' && BASE_ERROR_TYPE.test(getLastName(value));
  /** In a partial match, each lax value may relax any strict one. Otherwise it must relax the one in its position. */
  function isRelaxation(lax: readonly Node[], strict: readonly Node[]): boolean {
    if (negated || (isPartial ? lax.length > strict.length : lax.length !== strict.length)) return false;
    return lax.every((value, index) => {
      const counterparts = isPartial ? strict : strict.slice(index, index + 1);
      return counterparts.some((other) => asksForLess(other, value, isPartial)) || acceptsAnyError(value);
    });
  }
  if (isRelaxation(newValues, oldValues)) return [LOOSENED];
  // Saying more about an error, or replacing a wildcard by a value, only adds to what was asserted.
  if (
    isRelaxation(oldValues, newValues) &&
    (oldValues.length < newValues.length || !isPartial || oldValues.some(acceptsAnyError))
  )
    return [];
  return isToleranceWider(before, after) ? [CHANGED, LOOSENED] : [CHANGED];
}

/**
 * Returns the findings for a check that was replaced by another. There are none if the new one is at least as strict.
 */
export function compareStrength(before: Check, after: Check): TestFindingCode[] {
  const [from, to] = [before.assertion, after.assertion];
  if (getRelation(before) === getRelation(after)) {
    if (!expectTheSame(before, after)) return compareExpectedValues(before, after);
    // For a literal, Jest's `toStrictEqual` and `toEqual` do the same.
    const isSameForLiterals = before.source.includes('toStrictEqual') && getExpected(after).every(isLiteral);
    const isLaxerMatcher = STRICT_THEN_LAX.has(`${from.matcher} ${to.matcher}`) && !isSameForLiterals;
    return isLaxerMatcher || isToleranceWider(before, after) ? [LOOSENED] : [];
  }
  // The check was turned into its opposite.
  if (from.relation === to.relation && (expectTheSame(before, after) || from.relation === 'throws'))
    return [CHANGED];

  // `toBe(true)` is read as a condition, which has the lowest rank. But it leaves its subject only one value.
  if (getSubjectKey(before) === getSubjectKey(after)) {
    if (leavesOneValue(before) && leavesOneValue(after)) return [CHANGED];
    if (isExactBoolean(before)) return [LOOSENED];
  }

  const rank = getRank(before);
  if (getRank(after) < rank) return isConsistent(after, before) ? [LOOSENED] : [LOOSENED, CHANGED];
  if (getRank(after) > rank) return isConsistent(before, after) ? [] : [CHANGED];
  if (rank === RANK.almostNothing)
    return from.relation !== 'either' && to.relation === 'either' ? [LOOSENED] : [];
  // Matchers without arguments, such as `toBeVisible` and `toBeHidden`, differ by their names alone.
  const areNamesRelated = from.relation.startsWith(to.relation) || to.relation.startsWith(from.relation);
  if (from.expected.length + to.expected.length === 0 && !areNamesRelated) return [CHANGED];
  return from.negated === to.negated && rank > RANK.rangeOrType && isConsistent(before, after)
    ? []
    : [CHANGED];
}
