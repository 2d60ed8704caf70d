/** Replaces variables by their values, so that renaming or extracting a variable does not change what a test checks. */
import type { Definition } from '../outline/outline.js';
import { isConstantName, isData } from '../syntax/constants.js';
import * as make from '../syntax/make.js';
import {
  findByKey,
  getArguments,
  getLastName,
  getPart,
  isOp,
  listItems,
  NOTHING,
  type Node,
} from '../syntax/node.js';
import { joinStringPieces } from '../syntax/strings.js';

/** An expression in two forms. After `want = 3; got = add(1, 2)`, the expression `[want, got]` is: */
export interface ResolvedValue {
  /** `[3, add(1, 2)]`: every variable is replaced by what was assigned to it. */
  readonly full: Node;
  /** `[3, COMPUTED]`: only variables that hold data are. */
  readonly dataOnly: Node;
}

/** Stands for a value that is only known when the test runs. */
export const COMPUTED = make.name('<computed>');
export const UNKNOWN_VALUE: ResolvedValue = { full: COMPUTED, dataOnly: COMPUTED };

/** Stands for the current row of a table, when its body is walked once for all rows. */
export const ANY_ROW = make.name('<row>');

/** Stands for one column of `ANY_ROW`. */
const makeCell = (column: string): Node => make.op('cell', [make.text(column)]);

export const isFromRow = (node: Node): boolean => node === ANY_ROW || isOp(node, 'cell');

/** Matches the names that people give to expected values. */
export const EXPECTED_NAME = /expect|want|golden|^exp(?![a-z])/i;

/** The variables of one function. */
export interface Variables {
  resolve(expression: Node): ResolvedValue;
  /** Assigns to a name, or to the names in a pattern such as `[a, b]` or `{ a, b }`. */
  bind(target: Node, value: ResolvedValue): void;
  /** Returns the variables of a nested function, which can see these. */
  enterClosure(): Variables;
  /** Returns the variables of a function that is defined outside the test, which cannot see these. */
  enterHelper(): Variables;
}

/** Whether a variable holds data that the test's author wrote down, rather than the result of the code under test. */
function holdsData(name: string, value: Node): boolean {
  if (value.kind === 'function' || value.kind === 'nothing') return false;
  if (value.kind !== 'call' || EXPECTED_NAME.test(name) || isConstantName(name)) return true;
  // A constructor or a conversion that is given nothing but data is data too.
  const isConstructor = /^([A-Z]|(of|asList|from|to_string|to_owned|into|freeze|dedent)$)/.test(
    getLastName(value),
  );
  const args = getArguments(value);
  return isConstructor && getPart(value, 0).kind === 'name' && args.length > 0 && args.every(isData);
}

/** Returns what a variable of this name is known to hold, once it is assigned a value. */
function toStoredValue(name: string, { full, dataOnly }: ResolvedValue): ResolvedValue {
  return {
    full: full.kind === 'nothing' ? COMPUTED : full,
    dataOnly: holdsData(name, dataOnly) ? dataOnly : COMPUTED,
  };
}

function selectField(object: Node, name: string): Node {
  if (object === ANY_ROW) return makeCell(name);
  if (object.kind !== 'map') return make.node('member', name, [object]);
  return findByKey(object.parts, name) ?? make.node('member', name, [COMPUTED]);
}

function selectItem(list: Node, index: number): Node {
  if (list === ANY_ROW) return makeCell(String(index));
  if (list === COMPUTED) return COMPUTED;
  return (list.kind === 'list' ? list.parts[index] : undefined) ?? make.call(make.name(`<${index}>`), [list]);
}

const isString = (node: Node): boolean => node.kind === 'text' || isOp(node, 'template');

/** Gives a node its resolved parts, and simplifies it: strings are joined, and a field of a known map is looked up. */
function rebuildNode(node: Node, parts: readonly Node[]): Node {
  if (isString(node)) {
    return make.withSource(joinStringPieces(parts.flatMap(listItems)), node.source);
  }
  if (isOp(node, '+') && parts.length === 2 && parts.some(isString))
    return make.withSource(joinStringPieces(parts), node.source);
  if (parts.every((part, index) => part === node.parts[index])) return node;
  const [object = NOTHING, key = NOTHING] = parts;
  if (node.kind === 'member') return selectField(object, node.text);
  const isFieldLookup = isOp(node, 'index') && (object === ANY_ROW || object.kind === 'map') && isData(key);
  return isFieldLookup ? selectField(object, key.text) : make.withParts(node, parts);
}

const getFull = ({ full }: ResolvedValue): Node => full;
const getDataOnly = ({ dataOnly }: ResolvedValue): Node => dataOnly;
const isAllData = ({ full, dataOnly }: ResolvedValue): boolean => full === dataOnly;

/** Creates the variables of a test. `findOuter` finds what is defined outside the test. */
export function createVariables(findOuter: (name: string) => Definition | undefined): Variables {
  const outerValues = new Map<string, ResolvedValue>();

  function lookUpOuter(name: string): ResolvedValue | undefined {
    const definition = outerValues.has(name) ? undefined : findOuter(name)?.value;
    if (definition) {
      // This placeholder stops a definition that mentions itself from being resolved for ever.
      outerValues.set(name, UNKNOWN_VALUE);
      if (definition.kind !== 'function') {
        outerValues.set(name, toStoredValue(name, createLevel(lookUpOuter).resolve(definition)));
      }
    }
    return outerValues.get(name);
  }

  function createLevel(lookUpAbove: (name: string) => ResolvedValue | undefined): Variables {
    const locals = new Map<string, ResolvedValue>();
    const lookUp = (name: string): ResolvedValue | undefined => locals.get(name) ?? lookUpAbove(name);

    function resolve(node: Node): ResolvedValue {
      if (node.kind === 'name') return lookUp(node.text) ?? { full: node, dataOnly: node };
      if (node.parts.length === 0) return { full: node, dataOnly: node };
      const parts = node.parts.map(resolve);
      const full = rebuildNode(node, parts.map(getFull));
      return { full, dataOnly: parts.every(isAllData) ? full : rebuildNode(node, parts.map(getDataOnly)) };
    }

    function bind(target: Node, value: ResolvedValue): void {
      const { full, dataOnly } = value;
      if (target.kind === 'name') locals.set(target.text, toStoredValue(target.text, value));
      else if (target.kind === 'bind') bind(getPart(target, 0), value);
      else if (target.kind === 'list') {
        target.parts.forEach((item, index) =>
          bind(item, { full: selectItem(full, index), dataOnly: selectItem(dataOnly, index) }),
        );
      } else if (target.kind === 'map') {
        for (const pair of target.parts) {
          const key = getPart(pair, 0).text;
          const data = dataOnly.kind === 'call' ? COMPUTED : selectField(dataOnly, key);
          bind(getPart(pair, 1), { full: selectField(full, key), dataOnly: data });
        }
      }
    }

    return {
      resolve,
      bind,
      enterClosure: () => createLevel(lookUp),
      enterHelper: () => createLevel(lookUpOuter),
    };
  }

  return createLevel(lookUpOuter);
}
