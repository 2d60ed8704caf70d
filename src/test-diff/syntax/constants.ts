/**
 * Evaluates expressions whose value the source code alone decides, such as `2 * 60` or `if (false)`. Results are
 * cached by node: once variables are replaced by their values, one node can occur very many times in a tree.
 */
import { cacheByNode } from './cache.js';
import { getKey } from './keys.js';
import { getPart, isLiteral, type Node } from './node.js';
import { wordMap } from './word-lists.js';

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['**', (a, b) => a ** b],
]);

/** Go's units of time, such as `time.Minute`, in seconds. */
const TIME_UNITS = wordMap({
  Nanosecond: 1e-9,
  Microsecond: 1e-6,
  Millisecond: 1e-3,
  Second: 1,
  Minute: 60,
  Hour: 3600,
});

const evaluateOperation = cacheByNode((node): number => {
  const [left, right] = [getPart(node, 0), getPart(node, 1)];
  if (node.parts.length === 1) return node.text === '-' ? -evaluateNumber(left) : NaN;
  return ARITHMETIC.get(node.text)?.(evaluateNumber(left), evaluateNumber(right)) ?? NaN;
});

/** Returns NaN if the node is not constant arithmetic. */
export function evaluateNumber(node: Node): number {
  if (node.kind === 'number') return Number(node.text);
  if (node.kind === 'member') return TIME_UNITS.get(node.text) ?? NaN;
  return node.kind === 'op' ? evaluateOperation(node) : NaN;
}

const ORDERINGS = new Map<string, (a: number, b: number) => boolean>([
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

/** Returns undefined if the condition can only be decided by running the code. */
export function evaluateCondition(node: Node): boolean | undefined {
  if (node.kind === 'word') return node.text === 'true';
  if (node.kind === 'number') return node.text !== '0';
  if (node.kind === 'text') return node.text !== '';
  if (node.kind !== 'op') return undefined;
  const [left, right] = [getPart(node, 0), getPart(node, 1)];
  if (node.text === '!') {
    const operand = evaluateCondition(left);
    return operand === undefined ? undefined : !operand;
  }
  if (node.text === '&&' || node.text === '||') {
    // One true operand decides `||`, and one false operand decides `&&`.
    const decisive = node.text === '||';
    const operands = node.parts.map(evaluateCondition);
    if (operands.includes(decisive)) return decisive;
    return operands.includes(undefined) ? undefined : !decisive;
  }
  if (!isLiteral(left) || !isLiteral(right)) return undefined;
  if (node.text === '==') return getKey(left) === getKey(right);
  if (node.text === '!=') return getKey(left) !== getKey(right);
  return ORDERINGS.get(node.text)?.(evaluateNumber(left), evaluateNumber(right));
}

const holdsOnlyData = cacheByNode((node): boolean => node.parts.every(isData));

/** Whether a value is made of literals alone, with no variable or call in it. */
export function isData(node: Node): boolean {
  if (node.kind === 'list' || node.kind === 'map' || node.kind === 'pair') return holdsOnlyData(node);
  return node.kind === 'op' ? node.parts.length > 0 && holdsOnlyData(node) : isLiteral(node);
}

/** Whether a name is written like a constant, as `MAX_SIZE` is. */
export const isConstantName = (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name);
