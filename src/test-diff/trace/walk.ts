/** The state that is carried along while a test is traced, and functions that add to its trace. */
import type { Assertion } from '../assertions/assertion.js';
import type { Definition, SourceFile, Test } from '../outline/outline.js';
import { evaluateCondition } from '../syntax/constants.js';
import type { Node } from '../syntax/node.js';
import { cannotFail, normalizeAssertion } from './normalize.js';
import type { Skip, Trace } from './trace.js';
import type { Variables } from './variables.js';

/** Finds a name that another changed file defines. For `helpers.check`, the qualifier is `helpers`. */
export type FindInOtherFiles = (name: string, from: SourceFile, qualifier?: string) => Definition | undefined;

/** What holds at one point of the walk. It is copied on the way into a statement, a branch or a helper. */
export interface Frame {
  readonly file: SourceFile;
  /** Where the current statement starts in the file. */
  readonly offset: number;
  readonly variables: Variables;
  /** The conditions of the enclosing branches. */
  readonly conditions: readonly Node[];
  /** Whether this is inside an `if` that has no `else`. */
  readonly isConditional: boolean;
  /** Whether an assertion that fails here would be caught and ignored. */
  readonly isFailureIgnored: boolean;
  /** Whether this is the test's own body, so that a `return` ends the test. */
  readonly isTestBody: boolean;
  /** Whether this is directly inside a function that was passed to other code. */
  readonly isCallback: boolean;
  /** The helpers that have been entered, outermost first. */
  readonly callStack: readonly Node[];
  /** When tables are unrolled: the current row of each enclosing table. */
  readonly rows: readonly Node[];
}

/** The walk through one test. */
export interface Walk {
  readonly test: Test;
  /** What has been found so far. */
  readonly trace: Trace;
  /** Whether the body under a table is walked once for each row, rather than once for all rows. */
  readonly unrollsTables: boolean;
  /** The functions that are defined inside the test, each with the frame that it closes over. */
  readonly localFunctions: Map<string, { readonly value: Node; readonly frame: Frame }>;
  /** An early return counts as a skip only if a check comes after it, which is not known until the end. */
  readonly earlyReturns: { readonly skip: Skip; readonly checksBefore: number }[];
  /** How many more helper calls may be followed, and rows unrolled. */
  budget: number;
  readonly findInOtherFiles: FindInOtherFiles;
  /** Finds a name that is defined outside the test, in its own file or in another. */
  readonly findDefinition: (name: string) => Definition | undefined;
  /** Walks any node, and returns whether it always ends in a `return`. */
  readonly visit: (node: Node, frame: Frame) => boolean;
}

/** Finds a statement of a block, or of the blocks directly in it. */
export function findStatement(node: Node, matches: (statement: Node) => boolean): Node | undefined {
  if (node.kind !== 'block') return matches(node) ? node : undefined;
  for (const part of node.parts) {
    const found = findStatement(part, matches);
    if (found) return found;
  }
  return undefined;
}

/** Returns the frame of a statement. A spread would do, but takes a quarter of the time of a trace. */
export const moveFrame = (frame: Frame, distance: number): Frame => ({
  file: frame.file,
  offset: frame.offset + distance,
  variables: frame.variables,
  conditions: frame.conditions,
  isConditional: frame.isConditional,
  isFailureIgnored: frame.isFailureIgnored,
  isTestBody: frame.isTestBody,
  isCallback: frame.isCallback,
  callStack: frame.callStack,
  rows: frame.rows,
});

export function addChecks(walk: Walk, assertions: readonly Assertion[], source: string, frame: Frame): void {
  if (frame.isFailureIgnored) return;
  const { file, offset, variables, isConditional, rows } = frame;
  for (const written of assertions) {
    if (cannotFail(written)) continue;
    const assertion = normalizeAssertion(written, variables);
    const subject = variables.resolve(assertion.subject);
    const expected = assertion.expected.map((value) => variables.resolve(value));
    const tolerances = (assertion.tolerances ?? []).map((bound) => variables.resolve(bound).full);
    walk.trace.checks.push({
      file,
      offset,
      source,
      assertion,
      subject,
      expected,
      tolerances,
      isConditional,
      rows,
    });
  }
}

/** Makes a skip that applies if all the conditions hold. Returns undefined if one of them is always false. */
export function resolveSkip(frame: Frame, source: string, written: readonly Node[]): Skip | undefined {
  const { file, offset, variables } = frame;
  const resolved = written
    .filter(({ kind }) => kind !== 'nothing')
    .map((node) => variables.resolve(node).full);
  if (resolved.some((node) => evaluateCondition(node) === false)) return undefined;
  const conditions = resolved.filter((node) => evaluateCondition(node) !== true);
  return { file, offset, source, conditions, isEarlyReturn: false };
}
