/**
 * Traces a test: walks its code in the order in which it would run, through hooks and helpers, and around dead code.
 */
import type { TestTable } from '../outline/language.js';
import { readLoop } from '../outline/loops.js';
import { findDefinition, listHooks, type Test } from '../outline/outline.js';
import * as make from '../syntax/make.js';
import { getBody, getLastName, getPart, isOp, NOTHING, splitChain, type Node } from '../syntax/node.js';
import { visitIf, visitTry } from './branches.js';
import { followCall, visitCall, visitFunction } from './calls.js';
import { addRows, visitLoop, visitTable } from './tables.js';
import type { Trace } from './trace.js';
import { createVariables, UNKNOWN_VALUE } from './variables.js';
import { addChecks, moveFrame, resolveSkip, type FindInOtherFiles, type Frame, type Walk } from './walk.js';

/** The most helper calls that are followed, and rows that are unrolled, in one test. */
const WALK_BUDGET = 2000;

function isSubtest(walk: Walk, call: Node, { file }: Frame): boolean {
  const lookUp = (name: string): Node | undefined => walk.findDefinition(name)?.value;
  return !!file.language.readDeclaration(call, { lookUp, parent: walk.test.declaration, isInSuite: true });
}

/** Handles a node if the language knows it as a subtest, a skip or an assertion. Returns whether it did. */
function visitFrameworkCode(walk: Walk, node: Node, frame: Frame): boolean {
  const { language } = frame.file;
  // A subtest is in the outline as a test of its own, and is traced separately.
  if (node.kind === 'call' && language.subtestHint?.test(node.source) && isSubtest(walk, node, frame))
    return true;
  const skipCondition = language.readSkipCondition(node);
  if (skipCondition) {
    const skip = resolveSkip(frame, node.source, [...frame.conditions, skipCondition]);
    if (skip) walk.trace.skips.push(skip);
    return true;
  }
  // A project's own helper is followed, even if it has the name of a library's assertion.
  const name = node.kind === 'call' && getPart(node, 0).kind === 'name' ? getLastName(node) : undefined;
  if (name !== undefined && name !== 'assert' && walk.findDefinition(name)?.value.kind === 'function')
    return false;
  const assertions = language.readAssertions(node);
  if (!assertions) return false;
  // The subject, or a function that is passed to the assertion, may hold further assertions.
  const callbacks = splitChain(node).flatMap(({ args = [] }) =>
    args.filter(({ kind }) => kind === 'function'),
  );
  for (const inner of new Set([...assertions.map(({ subject }) => subject), ...callbacks]))
    visit(walk, inner, frame);
  addChecks(walk, assertions, node.source, frame);
  return true;
}

function visitAssignment(walk: Walk, node: Node, frame: Frame): void {
  const [target = NOTHING, value = NOTHING] = node.parts;
  if (value.kind === 'function' && target.kind === 'name')
    walk.localFunctions.set(target.text, { value, frame });
  else visit(walk, value, frame);
  const resolved = value.kind === 'function' ? UNKNOWN_VALUE : frame.variables.resolve(value);
  // In `got, err := f()`, each variable stands for the call. Then adding a result to `f` changes no check.
  for (const variable of node.text === 'results' ? target.parts : [target])
    frame.variables.bind(variable, resolved);
}

/** A function that is a statement of its own runs only when it is called. Any other is a callback, taken to run. */
function visitInnerFunction(walk: Walk, node: Node, frame: Frame): void {
  if (node.text && frame.file.text.startsWith(node.source, frame.offset)) {
    walk.localFunctions.set(node.text, { value: node, frame });
  } else {
    const variables = frame.variables.enterClosure();
    visitFunction(walk, node, [], frame, { ...frame, variables, isTestBody: false, isCallback: true });
  }
}

function visitBlock(walk: Walk, { parts, offsets }: Node, frame: Frame): boolean {
  return parts.some((statement, index) => visit(walk, statement, moveFrame(frame, offsets?.[index] ?? 0)));
}

/** Walks any node. Returns whether it always ends in a `return`, which makes the code after it unreachable. */
function visit(walk: Walk, node: Node, frame: Frame): boolean {
  const { kind, parts } = node;
  if (kind === 'block') return visitBlock(walk, node, frame);
  const isExpression = kind === 'call' || kind === 'member' || kind === 'name' || kind === 'op';
  if (isExpression && visitFrameworkCode(walk, node, frame)) return false;
  if (kind === 'if') return visitIf(walk, node, frame);
  // `a && f()` and `a || f()` are short for an `if`.
  if ((isOp(node, '&&') || isOp(node, '||')) && getPart(node, 1).kind === 'call') {
    const [left = NOTHING, right = NOTHING] = parts;
    const condition = node.text === '&&' ? left : make.not(left, `not ${left.source}`);
    return visitIf(walk, make.node('if', '', [condition, right, NOTHING], node.source), frame);
  }
  const loop = readLoop(node);
  if (loop) visitLoop(walk, node, loop, frame);
  else if (kind === 'try') visitTry(walk, node, frame);
  else if (kind === 'call') visitCall(walk, node, frame);
  else if (kind === 'bind') visitAssignment(walk, node, frame);
  else if (kind === 'function') visitInnerFunction(walk, node, frame);
  else if (kind === 'class') {
    // A class inside a test is usually a fake, whose methods the code under test will call.
    for (const member of getPart(node, 1).parts)
      visit(walk, getBody(member), { ...frame, isTestBody: false });
  } else for (const part of parts) visit(walk, part, frame);
  return kind === 'return';
}

/** Walks the body of the test inside its tables, of which the first is the outermost. */
function visitTestBody(walk: Walk, [table, ...innerTables]: readonly TestTable[], frame: Frame): void {
  if (table) {
    const rows = visitTable(walk, table, frame, (inner) => visitTestBody(walk, innerTables, inner));
    return addRows(walk, rows, frame);
  }
  const { body, assertions = [] } = walk.test.declaration;
  for (const assertion of assertions) addChecks(walk, [assertion], assertion.subject.source, frame);
  // The body may be the name of a function, as in `it('works', checkIt)`.
  if (body.kind === 'function' || !followCall(walk, body, [], frame)) visit(walk, getBody(body), frame);
}

export function traceTest(test: Test, findInOtherFiles: FindInOtherFiles, unrollsTables = false): Trace {
  const { file } = test.scope;
  const trace: Trace = {
    checks: [],
    skips: [],
    rows: [],
    opaqueCalls: [],
    calledNames: [],
    helpers: new Set(),
  };
  const walk: Walk = {
    test,
    trace,
    unrollsTables,
    localFunctions: new Map(),
    earlyReturns: [],
    budget: WALK_BUDGET,
    findInOtherFiles,
    findDefinition: (name) => findDefinition(test.scope, name) ?? findInOtherFiles(name, file),
    visit: (node, inner) => visit(walk, node, inner),
  };
  const frame: Frame = {
    file,
    offset: test.offset,
    variables: createVariables(walk.findDefinition),
    conditions: [],
    isConditional: false,
    isFailureIgnored: false,
    isTestBody: true,
    isCallback: false,
    callStack: [],
    rows: [],
  };
  for (const { condition, source, offset, owner } of test.skipMarkers) {
    const skip = resolveSkip(frame, source, [condition]);
    if (skip) trace.skips.push({ ...skip, offset, owner });
  }
  for (const hook of listHooks(test.scope)) {
    trace.helpers.add(hook.value);
    visit(walk, getPart(hook.value, 1), { ...frame, offset: hook.offset, isTestBody: false });
  }
  for (const parameter of getPart(test.declaration.body, 0).parts) {
    // A parameter that has the name of a known function is a fixture, as in pytest.
    followCall(walk, make.name(parameter.text), [], frame);
    frame.variables.bind(parameter, UNKNOWN_VALUE);
  }
  visitTestBody(walk, test.tables, frame);
  for (const { skip, checksBefore } of walk.earlyReturns)
    if (checksBefore < trace.checks.length) trace.skips.push(skip);
  return trace;
}
