import type { Table } from '../languages/language.js';
import { truthOf } from '../syntax/constants.js';
import { namesIn } from '../syntax/keys.js';
import {
  argumentsOf,
  entry,
  lastName,
  named,
  node,
  not,
  NOTHING,
  part,
  someNode,
  type Node,
} from '../syntax/node.js';
import { checkOf } from './checks.js';
import { claimsOfCondition, type Claim } from './claim.js';
import {
  DELEGATES,
  SOUNDS_LIKE_ASSERTION,
  type Check,
  type Facts,
  type Row,
  type Skip,
  type Written,
} from './facts.js';
import { definitionIn, hooksOf, iterationOf, type Definition, type Source, type Test } from './outline.js';
import { rowsOf } from './rows.js';
import { computed, createVariables, ROW, type Variables } from './values.js';

/** Finds what other changed files define. `owner` is the module or class that the name was reached through. */
export type Elsewhere = (name: string, from: Source, owner?: string) => Definition | undefined;

const DEEPEST_HELPER = 5;
const MOST_HELPER_CALLS = 2000;

interface Frame {
  readonly file: Source;
  readonly offset: number;
  readonly variables: Variables;
  /** The conditions of the enclosing branches. */
  readonly conditions: readonly Node[];
  readonly guarded: boolean;
  readonly swallowed: boolean;
  /** Whether a `return` here ends the test itself. */
  readonly isOutermost: boolean;
  readonly callers: readonly Node[];
}

/** Walks a test as it would run: through its hooks and helpers, and not through code that is dead. */
export function factsOf(test: Test, elsewhere: Elsewhere): Facts {
  const { file } = test.scope;
  const { language } = file;
  const checks: Check[] = [];
  const skips: Skip[] = [];
  const rows: Row[] = [];
  const calls: Node[] = [];
  const helpers = new Set<Node>();
  const localFunctions = new Map<string, Omit<Definition, 'scope'> & { readonly frame: Frame }>();
  const exits: { readonly skip: Skip; readonly checksBefore: number }[] = [];
  let helperCalls = 0;

  const definitionOf = (name: string): Definition | undefined =>
    definitionIn(test.scope, name) ?? elsewhere(name, file);
  const around = {
    valueOf: (name: string) => definitionOf(name)?.value,
    parent: test.declaration,
    isInSuite: true,
  };
  const at = (frame: Frame, source: string): Written => ({ file: frame.file, offset: frame.offset, source });

  function record(claims: readonly Claim[], source: string, frame: Frame): void {
    if (frame.swallowed) return;
    checks.push(
      ...claims.flatMap((claim) => checkOf(claim, frame.variables, at(frame, source), frame.guarded) ?? []),
    );
  }

  function skipAt(
    written: Written,
    conditions: readonly Node[],
    variables: Variables,
    silent = false,
  ): Skip[] {
    const values = conditions
      .filter((each) => each.kind !== 'nothing')
      .map((each) => variables.resolve(each).full);
    if (values.some((each) => truthOf(each) === false)) return [];
    return [{ ...written, silent, conditions: values.filter((each) => truthOf(each) !== true) }];
  }

  /** Binds a table's names, and gives back its rows. */
  function enter({ target, rows: table }: Table, frame: Frame): readonly Node[] | undefined {
    const provider = definitionOf(lastName(table))?.value;
    const returned = provider?.kind === 'function' ? part(part(provider, 1).parts.at(-1), 0) : table;
    const values =
      rowsOf(frame.variables.resolve(returned).stated) ?? rowsOf(frame.variables.resolve(returned).full);
    frame.variables.bind(target, values ? { full: ROW, stated: ROW } : computed());
    return values;
  }

  function addRows(values: readonly Node[] | undefined, frame: Frame): void {
    for (const value of values ?? []) rows.push({ ...at(frame, value.source), value });
  }

  function runFunction(of: Node, args: readonly Node[], caller: Frame, inner: Frame): void {
    part(of, 0).parts.forEach((parameter, index) => {
      const name = parameter.kind === 'bind' ? part(parameter, 0) : parameter;
      const given =
        entry(args, name.text) ??
        (args[index]?.kind === 'pair' ? undefined : args[index]) ??
        parameter.parts[1];
      inner.variables.bind(name, given ? caller.variables.resolve(given) : computed());
    });
    run(part(of, 1), inner);
  }

  /** Follows a call into a function that is in sight. */
  function follow(callee: Node, args: readonly Node[], frame: Frame): boolean {
    const local = callee.kind === 'name' ? localFunctions.get(callee.text) : undefined;
    const defined =
      callee.kind === 'name'
        ? definitionOf(callee.text)
        : callee.kind === 'member'
          ? (definitionOf(`.${callee.text}`) ?? elsewhere(callee.text, file, lastName(part(callee, 0))))
          : undefined;
    const helper = local ?? defined;
    if (helper?.value.kind !== 'function') return false;
    helperCalls += 1;
    if (frame.callers.includes(helper.value)) return true;
    if (frame.callers.length >= DEEPEST_HELPER || helperCalls > MOST_HELPER_CALLS) return false;
    helpers.add(helper.value);
    runFunction(helper.value, args, frame, {
      ...frame,
      file: local?.frame.file ?? defined?.scope.file ?? file,
      offset: helper.offset,
      variables: local ? local.frame.variables.nested() : frame.variables.fresh(),
      isOutermost: false,
      callers: [...frame.callers, helper.value],
    });
    return true;
  }

  const statementsOf = (of: Node): readonly Node[] =>
    of.kind === 'block' ? of.parts.flatMap(statementsOf) : [of];
  const failsOutright = (branch: Node): boolean =>
    statementsOf(branch).some((each) => each.kind === 'throw' || language.fails(each));

  function runIf(of: Node, frame: Frame): boolean {
    const [condition, then, otherwise] = [part(of, 0), part(of, 1), part(of, 2)];
    // A variable may be changed out of sight, so only a constant, or a helper's argument, decides a branch.
    const isFixed =
      frame.callers.length > 0 || [...namesIn(condition)].every((name) => /^[A-Z][A-Z\d_]+$/.test(name));
    const isArgument = [...namesIn(condition)].every(
      (name) => /^[A-Z][A-Z\d_]+$/.test(name) || namesIn(part(frame.callers.at(-1), 0)).has(name),
    );
    const truth = truthOf(isFixed && isArgument ? frame.variables.resolve(condition).full : condition);
    if (truth !== undefined) return run(truth ? then : otherwise, frame);
    run(condition, frame);
    for (const [failing, other, negated] of [
      [then, otherwise, true],
      [otherwise, then, false],
    ] as const) {
      if (
        !failsOutright(failing) ||
        !(frame.isOutermost || statementsOf(failing).some((each) => language.fails(each)))
      )
        continue;
      record(claimsOfCondition(condition, negated), `if ${condition.source}`, frame);
      run(other, frame);
      return false;
    }
    const guarded = frame.guarded || (otherwise.kind === 'nothing' && of.text !== 'arm');
    const ends = [
      [then, condition],
      [otherwise, not(condition)],
    ].map(([branch = NOTHING, holds = NOTHING]) => {
      const [checksBefore, skipsBefore] = [checks.length, skips.length];
      const conditions = [...frame.conditions, holds];
      const isEnded = run(branch, { ...frame, conditions, guarded });
      if (
        isEnded &&
        frame.isOutermost &&
        checks.length === checksBefore &&
        skips.length === skipsBefore &&
        of.text !== 'arm'
      ) {
        for (const skip of skipAt(at(frame, of.source), conditions, frame.variables, true))
          exits.push({ skip, checksBefore });
      }
      return isEnded;
    });
    return ends.every(Boolean);
  }

  function runTry(of: Node, frame: Frame): void {
    const [body = NOTHING, ...clauses] = of.parts;
    const reports = (each: Node): boolean =>
      each.kind === 'throw' ||
      language.fails(each) ||
      language.claims(each) !== undefined ||
      (each.kind === 'call' && /^(done|reject)$/.test(lastName(each)) && each.parts.length > 1);
    const swallows = clauses.some((clause) => {
      const types = [...namesIn(part(clause, 0))];
      const catches = clause.kind === 'catch' && language.failureTypes?.test(types.join(' '));
      return catches && !someNode(part(clause, 1), reports);
    });
    // A body that ends in a failure expects an exception before it.
    const caught = clauses.find((clause) => clause.kind === 'catch');
    if (caught && statementsOf(body).some((each) => language.fails(each))) {
      record(
        [
          {
            subject: NOTHING,
            relation: 'throws',
            negated: false,
            expected: part(caught, 0).parts,
            matcher: 'throws',
          },
        ],
        of.source,
        frame,
      );
    }
    run(body, { ...frame, swallowed: frame.swallowed || swallows });
    for (const clause of clauses) run(clause.kind === 'catch' ? part(clause, 1) : clause, frame);
  }

  function runCall(of: Node, frame: Frame): void {
    const [callee, args] = [part(of, 0), argumentsOf(of)];
    const handler = part(of, 1);
    const isSilenced =
      callee.text === 'catch' && handler.kind === 'function' && statementsOf(part(handler, 1)).length === 0;
    if (callee.kind !== 'name')
      run(
        callee.kind === 'member' ? part(callee, 0) : callee,
        isSilenced ? { ...frame, swallowed: true } : frame,
      );
    for (const each of args) if (each.kind !== 'name' || !follow(each, [], frame)) run(each, frame);
    if (follow(callee, args, frame)) return;
    calls.push(frame.variables.resolve(of).full);
    if (
      SOUNDS_LIKE_ASSERTION.test(lastName(of)) &&
      callee.kind === 'name' &&
      /[a-z][A-Z_]/.test(callee.text)
    ) {
      const claim = {
        subject: node('list', '', args),
        relation: DELEGATES,
        negated: false,
        expected: [],
        matcher: lastName(of),
      };
      record([claim], of.source, frame);
    }
  }

  /** Whether the function that holds `of` ends there. */
  function run(of: Node, frame: Frame): boolean {
    if (of.kind === 'block') {
      return of.parts.some((statement, index) =>
        run(statement, { ...frame, offset: frame.offset + (of.offsets?.[index] ?? 0) }),
      );
    }
    if (of.kind === 'call' || of.kind === 'member' || of.kind === 'name' || of.kind === 'op') {
      if (of.kind === 'call' && language.subtests?.test(of.source) && language.declaration(of, around))
        return false;
      const condition = language.skips(of);
      if (condition) {
        skips.push(...skipAt(at(frame, of.source), [...frame.conditions, condition], frame.variables));
        return false;
      }
      const isOwn =
        of.kind === 'call' &&
        part(of, 0).kind === 'name' &&
        lastName(of) !== 'assert' &&
        definitionOf(lastName(of))?.value.kind === 'function';
      const claims = isOwn ? undefined : language.claims(of);
      if (claims) {
        for (const claim of claims) run(claim.subject, frame);
        record(claims, of.source, frame);
        return false;
      }
    }
    const iteration = iterationOf(of);
    if (iteration) {
      run(iteration.rows, frame);
      const values = enter(iteration, frame);
      const isEmpty = iteration.rows.kind === 'list' && values?.length === 0;
      if (isEmpty || (of.text === 'while' && truthOf(iteration.rows) === false)) return false;
      const checksBefore = checks.length;
      const body = iteration.body.kind === 'function' ? part(iteration.body, 1) : iteration.body;
      run(body, { ...frame, isOutermost: frame.isOutermost && of.kind === 'loop' && values !== undefined });
      if (checks.length > checksBefore) addRows(values, frame);
      return false;
    }
    switch (of.kind) {
      case 'if':
        return runIf(of, frame);
      case 'try':
        runTry(of, frame);
        return false;
      case 'call':
        runCall(of, frame);
        return false;
      case 'function':
        if (of.text && frame.file.text.startsWith(of.source, frame.offset))
          localFunctions.set(of.text, { name: of.text, value: of, offset: frame.offset, frame });
        else
          runFunction(of, [], frame, { ...frame, variables: frame.variables.nested(), isOutermost: false });
        return false;
      case 'class':
        for (const each of part(of, 1).parts)
          run(each.kind === 'function' ? part(each, 1) : each, { ...frame, isOutermost: false });
        return false;
      case 'bind': {
        const [target, value] = [part(of, 0), part(of, 1)];
        if (value.kind === 'function' && target.kind === 'name') {
          localFunctions.set(target.text, { name: target.text, value, offset: frame.offset, frame });
        } else run(value, frame);
        const held = value.kind === 'function' ? computed() : frame.variables.resolve(value);
        // Each of a call's several results stands for the call, however many there are.
        for (const each of of.text === 'results' ? target.parts : [target]) frame.variables.bind(each, held);
        return false;
      }
      default:
        for (const each of of.parts) run(each, frame);
        return of.kind === 'return';
    }
  }

  const variables = createVariables(definitionOf);
  const frame = {
    file,
    offset: test.offset,
    variables,
    conditions: [],
    guarded: false,
    swallowed: false,
    isOutermost: true,
    callers: [],
  };
  for (const { condition, source, offset, owner } of test.markers) {
    skips.push(
      ...skipAt({ file, offset, source }, [condition], variables).map((skip) => ({ ...skip, owner })),
    );
  }
  for (const hook of hooksOf(test.scope)) {
    helpers.add(hook.value);
    run(part(hook.value, 1), { ...frame, offset: hook.offset, isOutermost: false });
  }
  const { body, claims = [] } = test.declaration;
  for (const parameter of part(body, 0).parts) {
    // A parameter that names a function in sight is a fixture.
    follow(named(parameter.text), [], frame);
    variables.bind(parameter, computed());
  }
  for (const table of test.tables) addRows(enter(table, frame), frame);
  for (const claim of claims) record([claim], claim.subject.source, frame);
  if (body.kind === 'function') run(part(body, 1), frame);
  else if (!follow(body, [], frame)) run(body, frame);
  skips.push(...exits.filter((exit) => exit.checksBefore < checks.length).map((exit) => exit.skip));
  return { checks, skips, rows, calls, helpers };
}
