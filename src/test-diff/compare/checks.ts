import { DELEGATES, SOUNDS_LIKE_ASSERTION, type Check, type Facts } from '../read/facts.js';
import { COMPUTED } from '../read/values.js';
import { isSubset, keyOf, keyOfAll, literalsIn, namesIn, nodesIn, overlap, wordsIn } from '../syntax/keys.js';
import { argumentsOf, isLiteral, lastName, part, type Node } from '../syntax/node.js';
import { pairByKey, pairByScore, pairing, type Pairing } from './pairing.js';
import { renamesBetween } from './renames.js';
import { report, type Suspicion } from './report.js';
import { expectsTheSame, judge } from './strength.js';

const relationOf = ({ claim }: Check): string => `${claim.negated ? 'not ' : ''}${claim.relation}`;
const demandOf = (check: Check): string =>
  `${relationOf(check)} ${keyOfAll(check.expected.map((each) => each.stated))}`;
const valueOf = (check: Check): string => keyOf(check.subject.full);
const spellingOf = (check: Check): string => keyOf(check.claim.subject);
const demandsTheSame = (a: Check, b: Check): boolean =>
  relationOf(a) === relationOf(b) && expectsTheSame(a, b);

function likeness(a: Check, b: Check): number {
  return (
    (overlap(wordsIn(a.subject.full), wordsIn(b.subject.full)) +
      overlap(wordsIn(a.claim.subject), wordsIn(b.claim.subject))) /
    2
  );
}

const isInside = (inner: Node, outer: Node): boolean =>
  inner !== COMPUTED &&
  !isLiteral(inner) &&
  [...nodesIn([outer])].some((each) => keyOf(each) === keyOf(inner));

const rootsOf = (of: Node): Node[] =>
  of.kind === 'member' || of.text === 'index' ? [of, ...rootsOf(part(of, 0))] : [of];

/** Whether one subject is read off the other, as `list.length` is off `list`. */
function isReadOff(piece: Check, whole: Check): boolean {
  const { full } = whole.subject;
  return (
    isInside(whole.claim.subject, piece.claim.subject) ||
    (full.kind === 'call' && rootsOf(piece.subject.full).some((each) => keyOf(each) === keyOf(full)))
  );
}

function isRelated(a: Check, b: Check): boolean {
  return isReadOff(a, b) || isReadOff(b, a);
}

/** Matches the checks of two versions of a test, from the surest sign that two are one to the least sure. */
export function pairChecks(before: readonly Check[], after: readonly Check[]): Pairing<Check> {
  const state = pairing(before, after);
  pairByKey(
    state,
    (check) =>
      `${valueOf(check)} ${demandOf(check)} ${keyOfAll(check.tolerances)} ${check.claim.matcher} ${check.guarded}`,
  );
  pairByKey(state, (check) => `${valueOf(check)} ${demandOf(check)}`);
  pairByKey(
    state,
    (check) =>
      `${relationOf(check)} ${[check.subject, ...check.expected]
        .map((each) => keyOf(each.full))
        .sort()
        .join()}`,
  );
  pairByKey(state, (check) =>
    literalsIn([check.subject.full]).size > 0 && check.subject.stated.kind !== 'nothing'
      ? `${valueOf(check)} ${spellingOf(check)} ${relationOf(check)}`
      : undefined,
  );
  pairByKey(state, (check) => `${spellingOf(check)} ${demandOf(check)}`);
  pairByScore(state, 0.3, (a, b) => (demandsTheSame(a, b) ? likeness(a, b) : 0));
  pairByKey(state, (check) => `${spellingOf(check)} ${relationOf(check)}`);
  pairByKey(state, (check) => (check.subject.full === COMPUTED ? undefined : valueOf(check)));
  pairByKey(state, spellingOf);
  pairByKey(state, demandOf);
  return state;
}

/** Whether a check made by another test is this one, moved. */
export function isSameCheck(a: Check, b: Check): boolean {
  if (!demandsTheSame(a, b) || judge(a, b).length > 0) return false;
  const [old, now] = [a.subject.full, b.subject.full];
  return (
    keyOf(old) === keyOf(now) ||
    (isSubset(literalsIn([old]), literalsIn([now])) && overlap(wordsIn(old), wordsIn(now)) >= 0.7)
  );
}

/** Calls to code out of sight that the test did not make before, and that may assert. */
function newDelegates(before: Facts, after: Facts): Node[] {
  const known = new Set(before.calls.map(lastName));
  const takesTest = (of: Node): boolean => /^\w+(\.\w+)?\((t|b|tb|self)[,)]/.test(of.source);
  return after.calls.filter(
    (each) => !known.has(lastName(each)) && (SOUNDS_LIKE_ASSERTION.test(lastName(each)) || takesTest(each)),
  );
}

function isHandedTo(check: Check, delegate: Node): boolean {
  const given = new Set(argumentsOf(delegate).flatMap((each) => [...wordsIn(each)]));
  const expected = literalsIn(check.expected.map((each) => each.stated));
  return (
    argumentsOf(delegate).some((each) => isInside(each, check.subject.full)) ||
    (expected.size > 0 && isSubset(expected, given))
  );
}

/** `if err != nil { fail }` guards a step. When the step goes, or can no longer fail, no assertion is lost. */
function guardsLostStep(check: Check, before: Facts, after: Facts): boolean {
  if (!/^err|Err$/.test(check.claim.subject.text) || demandOf(check) !== 'equal word4:null') return false;
  const value = check.subject.full;
  const step = lastName(value);
  const count = ({ calls }: Facts): number => calls.filter((each) => lastName(each) === step).length;
  return count(after) < count(before) || step === '' || count(before) === 0;
}

/** Whether gained checks state the same values in another shape: a whole for its fields, or the reverse. */
function isRestated(check: Check, gained: readonly Check[]): boolean {
  const related = gained.filter(
    (each) => each.claim.relation === 'equal' && !each.claim.negated && isRelated(check, each),
  );
  const isWhole = related.some((each) => isReadOff(check, each));
  if (
    isWhole &&
    (check.claim.subject.text === 'length' || check.claim.relation !== 'equal' || check.claim.negated)
  )
    return true;
  const values = literalsIn(check.expected.map((each) => each.stated));
  return (
    related.length > 0 &&
    values.size > 0 &&
    isSubset(values, literalsIn(related.flatMap((each) => each.expected.map(({ full }) => full))))
  );
}

function shown(check: Check, other: Check): Check {
  if (keyOfAll(check.claim.expected) !== keyOfAll(other.claim.expected) || check.source !== other.source)
    return check;
  // The assertion reads the same, so the difference is in what its variables hold.
  const values = [
    ...check.expected.map((each) => each.full),
    ...check.tolerances.map((each) => part(each, 1)),
  ];
  const others = new Set(
    [...nodesIn([...other.expected.map((each) => each.full), ...other.tolerances])].map(keyOf),
  );
  const differing = [...nodesIn(values)].filter((each) => isLiteral(each) && !others.has(keyOf(each)));
  const texts = (differing.length > 0 ? differing : values)
    .map((each) => each.source || each.text)
    .filter(Boolean);
  return texts.length > 0 ? { ...check, source: `${check.source} with ${texts.join(', ')}` } : check;
}

function changesOf(test: string, before: Check, after: Check): Suspicion[] {
  if (before.claim.relation === DELEGATES || after.claim.relation === DELEGATES) return [];
  const sides = (check: Check): string =>
    [check.subject, ...check.expected]
      .map((each) => keyOf(each.full))
      .sort()
      .join();
  const isSwapped =
    relationOf(before) === relationOf(after) &&
    valueOf(before) !== valueOf(after) &&
    sides(before) === sides(after);
  const isNarrowed =
    before.claim.relation === 'equal' &&
    !expectsTheSame(before, after) &&
    isReadOff(after, before) &&
    !isReadOff(before, after);
  const codes = isSwapped
    ? []
    : isNarrowed && /^(map|list)$/.test(before.expected[0]?.full.kind ?? '')
      ? ['assertion-loosened' as const]
      : judge(before, after);
  if (codes.length === 0 && after.guarded && !before.guarded) {
    return [
      report('assertion-loosened', test, before, {
        ...after,
        source: `only on a condition: ${after.source}`,
      }),
    ];
  }
  const renames =
    relationOf(before) === relationOf(after)
      ? renamesBetween(
          before.expected.map((each) => each.stated),
          after.expected.map((each) => each.stated),
        )
      : undefined;
  return codes.map((code) => ({
    ...report(code, test, shown(before, after), shown(after, before)),
    renames: code === 'expectation-changed' ? renames : undefined,
  }));
}

export interface CheckedPair {
  readonly name: string;
  readonly before: Facts;
  readonly after: Facts;
  readonly checks: Pairing<Check>;
}

/** `isElsewhere` says whether another test has taken over a check that this one lost. */
export function compareChecks(
  { name, before, after, checks }: CheckedPair,
  isElsewhere: (check: Check) => boolean,
): Suspicion[] {
  const delegates = checks.lost.size > 0 ? newDelegates(before, after) : [];
  const gained = [...checks.gained];
  const isKept = (check: Check): boolean =>
    isElsewhere(check) ||
    isRestated(check, gained) ||
    guardsLostStep(check, before, after) ||
    delegates.some((each) => isHandedTo(check, each)) ||
    // A helper out of sight may have been written out in its place.
    (check.claim.relation === DELEGATES &&
      gained.some((each) => overlap(namesIn(each.claim.subject), namesIn(check.claim.subject)) > 0));
  const rest = pairing(
    [...checks.lost].filter((check) => !isKept(check)),
    gained,
  );
  pairByScore(rest, 0.6, (a, b) =>
    isRelated(a, b) ? 1 : relationOf(a) === relationOf(b) ? likeness(a, b) : 0,
  );
  return [
    ...[...checks.pairs, ...rest.pairs].flatMap(([old, now]) => changesOf(name, old, now)),
    ...[...rest.lost].map((check) => report('assertion-removed', name, check, undefined)),
  ];
}
