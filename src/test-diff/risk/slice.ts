/** Picks out the code of a test that leads up to a check, so that what its other checks call is no evidence for it. */
import { oncePerObject } from '../../base/memoize.js';
import { listEnclosing } from '../text/statements.js';
import type { Statement } from './code/statements.js';
import { isSign, listNames, toShape, type Token } from './code/tokens.js';

// These patterns match the text of `toShape`, in which `$this->assertSame("a")` reads `$this - > assertSame ( " )`.
const ASSERTION =
  /^(await |return )?(\$?(self|this|t|s) (\.|- >) )?(assert|expect|verify|require \.|should|refute|XCT|EXPECT_|ASSERT_|REQUIRE|CHECK|Assert)|^t \. (equal|same|ok|is|deepEqual|strictSame|match)/;
const TEST_START =
  /^(await )?(Deno \. |t \. |RSpec \. )?([fx]?(it|test|describe|context)|specify|scenario|suite|Run|It|TEST\w*) (\. \w+ )*[("{A-Z]|^(\w+ )*?(def|func|fn|fun|function|void|Task) (\( [^)]*\) )?_?[Tt]est/;
const SUITE = /\b([fx]?(describe|context)|suite|class)\b/;
const TEST_ATTRIBUTE = /(@|\[) (\w+ : : )?(\w*Test|test|rstest|Fact|Theory|TestMethod|TestCase)\b/;
const SETUP = /^(\w+ )*?(before\w*|setUp\w*|setup\w*|SetUp\w*|let|subject)\b|^(@|\[) (Before|SetUp)/;
const FUNCTION =
  /^(\w+ )*?(def|func|fn|fun|function|class|mod|impl|struct) |^(public|private|protected) .*\(.*\{$|^(import|from|use) /;
const ASSIGNED = /^(?:if )?([^(="]*?)(?:: )?=(?! [=>])|^(?:let|subject) (?:! )?\( : (\w+)/;

const getHead = (statement: Statement): string => statement.getShape(40);

/** Lists the tokens above a statement's first line and at its start, which is where its attributes stand. */
function listAttributes(statement: Statement): readonly Token[] {
  const tokens = statement.getTokens(100);
  const headStart = statement.parent ? statement.getDecoratorTokens().length : Infinity;
  // Of a whole file, or of attributes that are too long to search, only the start counts.
  return tokens.slice(0, headStart < tokens.length ? headStart + 3 : 2);
}

export const isTest = oncePerObject(
  (statement: Statement): boolean =>
    TEST_START.test(getHead(statement)) ||
    (/^[@#[]/.test(statement.text) && TEST_ATTRIBUTE.test(toShape(listAttributes(statement)))),
);

/** Go checks with an `if` whose body fails the test. */
const isCheck = (statement: Statement): boolean =>
  ASSERTION.test(getHead(statement)) ||
  (getHead(statement).startsWith('if ') &&
    statement.children.some((inner) => /^\w+ \. (Error|Fatal)/.test(getHead(inner))));

/** A check of only whether a call fails is also a step of the test, as in `require.NoError(t, cart.Add(item))`. */
const checksOnlyFailure = (statement: Statement): boolean =>
  /\b(No(Error|Err)|(Not)?Panics|(assert)?DoesNotThrow|doesNot(Throw|Reject))\b|^if .*; err ! = nil/.test(
    getHead(statement),
  );

/** For a line in the middle of a long check, such as one item of an expected list, returns the whole check. */
function findWholeStatement(statement: Statement): Statement {
  const around = listEnclosing(statement).filter(({ parent }) => parent);
  const inTest = around.slice(0, Math.max(around.findIndex(isTest), 0) || undefined);
  return inTest.findLast(isCheck) ?? statement;
}

/** Lists the tokens of a check, of the statements that prepare it, and of the hooks that run before its test. */
export function sliceCheck(line: Statement): Token[] {
  const check = findWholeStatement(line);
  const test = listEnclosing(check).find(isTest);
  // A row of a table, or a value in a variable, may feed any check of its test.
  const start = isCheck(check) ? check : (test ?? listEnclosing(check).at(-2) ?? check);
  const tokens = [...start.getTokens()];
  const wanted = new Set(listNames(tokens));
  const add = (more: readonly Token[]): void => {
    for (const token of more) tokens.push(token);
    for (const name of listNames(more)) wanted.add(name);
  };
  for (const inner of listEnclosing(start)) {
    const { parent } = inner;
    if (!parent) break;
    add(parent.head);
    const earlier = parent.children.slice(0, parent.children.indexOf(inner)).reverse();
    for (const statement of earlier) {
      const head = getHead(statement);
      const assigned = ASSIGNED.exec(head);
      const isWanted = (assigned?.[1] ?? assigned?.[2] ?? '')
        .split(' ')
        .some((name) => wanted.has(name) && !/^(err|const|let|var|_)$/.test(name));
      const isSetup = !assigned && SETUP.test(toShape(statement.getTokens(10), 10));
      const isStep = !assigned && !FUNCTION.test(head) && !isTest(statement) && !isCheck(statement);
      // A call that is handed something of the check's may change it, whatever it is assigned to.
      const isUse =
        !isTest(statement) && !FUNCTION.test(head) && !isCheck(statement) && usesVariable(statement, wanted);
      const isCheckedStep =
        isCheck(statement) &&
        checksOnlyFailure(statement) &&
        usesVariable(statement, wanted, statement.getTokens());
      if (isWanted || isSetup || isStep || isUse || isCheckedStep) add(statement.getTokens());
    }
  }
  return tokens;
}

const listVariables = oncePerObject(
  ({ children }: Statement) =>
    new Set(children.flatMap((child) => ASSIGNED.exec(getHead(child))?.[1]?.split(' ') ?? [])),
);

/** Whether a statement calls a method of one of these variables, or passes one on. */
function usesVariable(statement: Statement, names: ReadonlySet<string>, tokens = statement.head): boolean {
  const variables = listVariables(statement.parent ?? statement);
  return tokens.some(
    ({ text }, index) =>
      names.has(text) &&
      variables.has(text) &&
      (index === tokens.length - 1 || isSign(tokens[index + 1], '.,);')) &&
      text !== 'err',
  );
}

const toComparable = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** Finds the innermost test with this name, which is its title after those of its suites. */
export function findTest(root: Statement, name: string): Statement | undefined {
  const wanted = toComparable(name);
  const getTitle = ({ head }: Statement): string =>
    toComparable(
      (head.find(({ kind }) => kind === 'string') ?? head[head.findIndex((token) => isSign(token, '(')) - 1])
        ?.text ?? '',
    );
  // The body of another test is not searched.
  const listCandidates = (outer: Statement): Statement[] =>
    outer.children.flatMap((inner) =>
      isTest(inner) && !wanted.includes(getTitle(inner)) && !SUITE.test(getHead(inner))
        ? []
        : [inner, ...listCandidates(inner)],
    );
  const scored = listCandidates(root)
    .filter(
      (statement) => getTitle(statement) !== '' && wanted.includes(getTitle(statement)) && isTest(statement),
    )
    .map((statement) => ({
      statement,
      score: listEnclosing(statement)
        .map(getTitle)
        .filter((title) => wanted.includes(title))
        .join('').length,
    }));
  return scored.reduce<(typeof scored)[number] | undefined>(
    (best, next) => (next.score > (best?.score ?? 0) ? next : best),
    undefined,
  )?.statement;
}

/** Finds the innermost statement under `outer` that holds the start of a finding's code. */
export function findCode(outer: Statement, code: string): Statement | undefined {
  const wanted = toComparable(code.split(/ with /)[0] ?? '').slice(0, 80);
  const holdsCode = (statement: Statement): boolean => toComparable(statement.text).includes(wanted);
  const descend = (statement: Statement): Statement => {
    const inner = statement.children.find(holdsCode);
    return inner ? descend(inner) : statement;
  };
  return wanted !== '' && holdsCode(outer) ? descend(outer) : undefined;
}
