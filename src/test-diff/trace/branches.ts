/** Traces `if` and `try`, which can make an assertion unreachable, optional or harmless, or be one themselves. */
import { readCondition } from '../assertions/assertion.js';
import type { Language } from '../outline/language.js';
import { evaluateCondition, isConstantName } from '../syntax/constants.js';
import { collectNames } from '../syntax/contents.js';
import * as make from '../syntax/make.js';
import { containsNode, getLastName, getPart, NOTHING, type Node } from '../syntax/node.js';
import { ASSERTION_NAME } from './trace.js';
import { addChecks, findStatement, resolveSkip, type Frame, type Walk } from './walk.js';

/** The condition on which a `catch` clause runs. */
const CAUGHT = make.name('<caught>');

/** Only constants and a helper's parameters are replaced by their values, since other code may change a variable. */
function decideBranch(condition: Node, frame: Frame): boolean | undefined {
  const parameters = collectNames(getPart(frame.callStack.at(-1), 0));
  const isVariable = ({ kind, text }: Node): boolean =>
    (kind === 'name' || kind === 'member') && !parameters.has(text) && !isConstantName(text);
  const isFixed = !containsNode(condition, isVariable);
  return evaluateCondition(isFixed ? frame.variables.resolve(condition).full : condition);
}

/** Whether taking a branch fails the test. */
function isFailingBranch({ test }: Walk, branch: Node, frame: Frame): boolean {
  // A `throw` counts only in the test's own body, or in a helper named like an assertion. A stub may be meant to throw.
  const isThrowFailure = frame.isTestBody
    ? test.declaration.role === 'test' || ASSERTION_NAME.test(test.title)
    : !frame.isCallback && ASSERTION_NAME.test(frame.callStack.at(-1)?.text ?? '');
  const exit = findStatement(
    branch,
    (node) =>
      node.kind === 'return' ||
      (isThrowFailure && node.kind === 'throw') ||
      frame.file.language.isFailCall(node),
  );
  return exit !== undefined && exit.kind !== 'return';
}

/** Returns whether the statement always ends in a `return`. */
export function visitIf(walk: Walk, node: Node, frame: Frame): boolean {
  const { checks, skips } = walk.trace;
  const [condition = NOTHING, thenBranch = NOTHING, elseBranch = NOTHING] = node.parts;
  const decision = decideBranch(condition, frame);
  if (decision !== undefined) return walk.visit(decision ? thenBranch : elseBranch, frame);
  const checksAbove = checks.length;
  walk.visit(condition, frame);
  // With `if assert.NoError(t, err) {`, the test has already failed wherever the branch is not taken.
  const isAsserted = checks.length > checksAbove && condition.kind === 'call';

  // `if (a != b) fail()` asserts that a equals b.
  const failsIfTrue = isFailingBranch(walk, thenBranch, frame);
  if (failsIfTrue || isFailingBranch(walk, elseBranch, frame)) {
    addChecks(walk, readCondition(condition, failsIfTrue), `if ${condition.source || node.source}`, frame);
    walk.visit(failsIfTrue ? elseBranch : thenBranch, frame);
    return false;
  }

  const isSwitchArm = node.text === 'arm';
  const isConditional = frame.isConditional || (elseBranch.kind === 'nothing' && !isSwitchArm && !isAsserted);
  function visitBranch(branch: Node, branchCondition: Node): boolean {
    const [checksBefore, skipsBefore] = [checks.length, skips.length];
    const conditions = [...frame.conditions, branchCondition];
    const returns = walk.visit(branch, { ...frame, conditions, isConditional });
    // A branch that leaves the test without checking anything is a skip in disguise.
    const onlyReturns = returns && checks.length === checksBefore && skips.length === skipsBefore;
    const skip =
      onlyReturns && frame.isTestBody && !isSwitchArm && resolveSkip(frame, node.source, conditions);
    if (skip) walk.earlyReturns.push({ skip: { ...skip, isEarlyReturn: true }, checksBefore });
    return returns;
  }
  return [visitBranch(thenBranch, condition), visitBranch(elseBranch, make.not(condition))].every(Boolean);
}

/** Whether a `catch` clause would catch a failed assertion, and then let the test pass. */
function ignoresFailure(clause: Node, language: Language): boolean {
  const reportsFailure = (node: Node): boolean =>
    node.kind === 'throw' ||
    language.isFailCall(node) ||
    language.readAssertions(node) !== undefined ||
    (node.kind === 'call' && /^(done|reject)$/.test(getLastName(node)) && node.parts.length > 1);
  const caughtTypes = [...collectNames(getPart(clause, 0))].join(' ');
  return (
    !!language.assertionErrorTypes?.test(caughtTypes) && !containsNode(getPart(clause, 1), reportsFailure)
  );
}

export function visitTry(walk: Walk, node: Node, outer: Frame): void {
  const frame = { ...outer, isCallback: false };
  const { language } = frame.file;
  const [body = NOTHING, ...clauses] = node.parts;
  const catches = clauses.filter(({ kind }) => kind === 'catch');
  // `try { f(); fail(); } catch (E e) {}` asserts that E is thrown.
  if (catches[0] && findStatement(body, (statement) => language.isFailCall(statement))) {
    const expected = getPart(catches[0], 0).parts;
    const assertion = { subject: NOTHING, relation: 'throws', negated: false, expected, matcher: 'throws' };
    addChecks(walk, [assertion], node.source, frame);
  }
  const isFailureIgnored =
    frame.isFailureIgnored || catches.some((clause) => ignoresFailure(clause, language));
  walk.visit(body, { ...frame, isFailureIgnored });
  for (const clause of clauses) {
    if (clause.kind !== 'catch') walk.visit(clause, frame);
    else walk.visit(getPart(clause, 1), { ...frame, conditions: [...frame.conditions, CAUGHT] });
  }
}
