/** Traces calls. A helper is followed if a changed file defines it. Any other function is judged by its name. */
import type { Definition } from '../outline/outline.js';
import * as make from '../syntax/make.js';
import { findByKey, getBody, getLastName, getPart, NOTHING, type Node } from '../syntax/node.js';
import { ASSERTION_NAME, OPAQUE_ASSERTION } from './trace.js';
import { UNKNOWN_VALUE } from './variables.js';
import { addChecks, findStatement, type Frame, type Walk } from './walk.js';

const MAX_HELPER_DEPTH = 5;
/** Matches a call that is given the running test, as in `verifyUser(t, user)`, and so is able to fail it. */
const PASSES_THE_TEST = /^\w+(\.\w+)?\((t|b|tb|self)[,)]/;

/** Gives each parameter its argument or its default value, and walks the function's body in the frame `inner`. */
export function visitFunction(
  walk: Walk,
  func: Node,
  args: readonly Node[],
  caller: Frame,
  inner: Frame,
): void {
  getPart(func, 0).parts.forEach((parameter, index) => {
    const target = parameter.kind === 'bind' ? getPart(parameter, 0) : parameter;
    const positional = args[index]?.kind === 'pair' ? undefined : args[index];
    const value = findByKey(args, target.text) ?? positional ?? parameter.parts[1];
    inner.variables.bind(target, value ? caller.variables.resolve(value) : UNKNOWN_VALUE);
  });
  walk.visit(getPart(func, 1), inner);
}

function findCallee(walk: Walk, callee: Node): Definition | undefined {
  if (callee.kind === 'name') return walk.findDefinition(callee.text);
  if (callee.kind !== 'member') return undefined;
  // Go's methods are defined under their name with a leading dot.
  const method = walk.findDefinition(`.${callee.text}`);
  return method ?? walk.findInOtherFiles(callee.text, walk.test.scope.file, getLastName(getPart(callee, 0)));
}

/** Walks the helper that is called. Returns false if its code is not known, or a limit has been reached. */
export function followCall(walk: Walk, callee: Node, args: readonly Node[], frame: Frame): boolean {
  const local = callee.kind === 'name' ? walk.localFunctions.get(callee.text) : undefined;
  const definition = local ? undefined : findCallee(walk, callee);
  const helper = (local ?? definition)?.value;
  if (helper?.kind !== 'function') return false;
  walk.budget -= 1;
  // A recursive call adds nothing, because the helper is already being walked.
  if (frame.callStack.includes(helper)) return true;
  if (frame.callStack.length >= MAX_HELPER_DEPTH || walk.budget < 0) return false;
  walk.trace.helpers.add(helper);
  visitFunction(walk, helper, args, frame, {
    ...frame,
    file: local?.frame.file ?? definition?.scope.file ?? frame.file,
    offset: local?.frame.offset ?? definition?.offset ?? frame.offset,
    variables: local ? local.frame.variables.enterClosure() : frame.variables.enterHelper(),
    isTestBody: false,
    isCallback: false,
    callStack: [...frame.callStack, helper],
  });
  return true;
}

/** Whether a name says that the function asserts something in particular, as `assertValid` and `check_user` do. */
function isNamedAsAssertion({ kind, text }: Node): boolean {
  if (kind === 'member') return /^(assert[A-Z_]|Assert[A-Z])/.test(text);
  return kind === 'name' && ASSERTION_NAME.test(text) && /[a-z][A-Z_]/.test(text);
}

export function visitCall(walk: Walk, call: Node, frame: Frame): void {
  const [callee = NOTHING, ...args] = call.parts;
  if (callee.kind !== 'name') {
    // `promise.catch(() => {})` hides any failure in the promise.
    const handler = getPart(call, 1);
    const isEmptyCatch =
      callee.text === 'catch' && handler.kind === 'function' && !findStatement(getBody(handler), () => true);
    const receiver = callee.kind === 'member' ? getPart(callee, 0) : callee;
    walk.visit(receiver, isEmptyCatch ? { ...frame, isFailureIgnored: true } : frame);
  }
  // A helper that is passed by name is taken to be called.
  for (const arg of args)
    if (arg.kind !== 'name' || !followCall(walk, arg, [], frame)) walk.visit(arg, frame);
  const name = getLastName(call);
  walk.trace.calledNames.push(name);
  if (followCall(walk, callee, args, frame)) return;

  if (ASSERTION_NAME.test(name) || PASSES_THE_TEST.test(call.source)) {
    walk.trace.opaqueCalls.push(frame.variables.resolve(call).full);
  }
  const addCheck = (subject: Node, relation: string, negated: boolean): void =>
    addChecks(walk, [{ subject, relation, negated, expected: [], matcher: name }], call.source, frame);
  if (isNamedAsAssertion(callee)) addCheck(make.list(args), OPAQUE_ASSERTION, false);
  else if (
    frame.isCallback &&
    args.every(({ kind }) => kind === 'text') &&
    frame.file.language.isFailCall(call)
  ) {
    // `() => fail('unexpected')` asserts that the callback is never called.
    addCheck(make.name('<callback>'), 'called', true);
  }
}
