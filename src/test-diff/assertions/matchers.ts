/**
 * Works out from a matcher's name what it asserts, whichever library it is from.
 * A matcher is the part of an assertion that names the comparison, such as `toEqual` or `assert_includes`.
 */
import { memoize } from '../../base/memoize.js';
import { wordMap, wordSet } from '../syntax/word-lists.js';

/** The relation that each known matcher asserts, by the words of its name. */
const RELATIONS = wordMap({
  'equal equals eq eql eqls same strictequal strictequals deepequal deepequals deepstrictequal deepeql sameas equalvalues exactly arrayequals arrayequal dictequal listequal tupleequal setequal sequenceequal multilineequal iterableequals frameequal seriesequal indexequal containsexactly jsoneq yamleq equalto sameinstance sameinstanceas matchinlinesnapshot':
    'equal',
  'close closeto almostequal almostequals allclose arrayalmostequal approxequal approximately indelta inepsilon within relativeeq absdiffeq':
    'near',
  'countequal itemsequal elementsmatch containexactly containsexactlyinanyorder containsinanyorder matcharray members':
    'unordered',
  'contain contains include includes containequal deepinclude containsstring stringincludes arrayincludes matchobject objectmatch subset partialdeepstrictequal item items':
    'contains',
  'startwith startswith prefix': 'prefix',
  'endwith endswith suffix': 'suffix',
  'match matches regex regexp regexpmatches matchstring matchespattern': 'matches',
  'less lessthan below lt lessequal lessorequal lessthanorequal lte atmost most': 'below',
  'greater greaterthan above gt greaterequal greaterorequal greaterthanorequal gte atleast least': 'above',
  'a an instance instanceof kind type typeof': 'type',
  'throw throws throwerror throwsexactly throwsasync raise raises raiseerror raiseexception raisesregex raisesregexp raisesmessage rejects rejected rejectedwith panics panicswitherror panicswithvalue thrownby':
    'throws',
  'true truthy ok': 'truthy',
  'false falsy falsey': 'falsy',
  'null nil none': 'null',
  'length size len count': 'length',
  'defined exist exists': 'defined',
  undefined: 'undefined',
  empty: 'empty',
  in: 'in',
});

/** Words of a name that say nothing about the comparison. */
const FILLERS = wordSet('assert to be is has have been should must that of does do expect');
const NEGATIONS = wordSet('not no refute wont never');

export interface Matcher {
  /** The meaningful words of the name, in lower case and joined: `strictequal` for `toStrictEqual`. */
  readonly words: string;
  /** Undefined if the matcher is not known. */
  readonly relation: string | undefined;
  readonly negated: boolean;
}

const readName = memoize((name: string): Matcher => {
  const allWords = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
  // "a" and "an" are fillers too, except at the end, where they ask for a type, as in `be_a`.
  const kept = allWords.filter(
    (word, index) =>
      !FILLERS.has(word) && !NEGATIONS.has(word) && !(/^an?$/.test(word) && index < allWords.length - 1),
  );
  const words = kept.join('');
  const negated = allWords.filter((word) => NEGATIONS.has(word)).length % 2 === 1;
  if (words === 'ne') return { words, relation: 'equal', negated: !negated };
  // A name that ends in "equal" is a project's own test for equality, such as `assert_data_eq` or `assertJsonEquals`.
  const isEquality = words === '' || (/^(eq|equals?)$/.test(kept.at(-1) ?? '') && !kept.includes('or'));
  return { words, relation: RELATIONS.get(words) ?? (isEquality ? 'equal' : undefined), negated };
});

/** Reads `assertNotEqual`, `refute_equal` and `isNotEqualTo` as the same matcher. `invert` adds one more "not". */
export function parseMatcher(name: string, invert = false): Matcher {
  const matcher = readName(name);
  return invert ? { ...matcher, negated: !matcher.negated } : matcher;
}

const UNARY_RELATIONS = wordSet('truthy falsy null undefined defined empty');

/** How many values a matcher takes, including the subject. Any further argument is a failure message. */
export function getArity({ relation }: Matcher): number {
  if (relation === undefined || relation === 'throws' || relation === 'near') return Infinity;
  return UNARY_RELATIONS.has(relation) ? 1 : 2;
}
