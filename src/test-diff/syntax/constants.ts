import { keyOf, perNode } from './keys.js';
import { isLiteral, lastName, part, type Node } from './node.js';

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['**', (a, b) => a ** b],
]);

const SECONDS_IN = new Map([
  ['Nanosecond', 1e-9],
  ['Microsecond', 1e-6],
  ['Millisecond', 1e-3],
  ['Second', 1],
  ['Minute', 60],
  ['Hour', 3600],
]);

/** The value of constant arithmetic, or NaN. */
export const numberOf = perNode((of): number => {
  if (of.kind === 'number') return Number(of.text);
  if (of.kind === 'member') return SECONDS_IN.get(lastName(of)) ?? NaN;
  if (of.kind !== 'op') return NaN;
  if (of.parts.length === 1) return of.text === '-' ? -numberOf(part(of, 0)) : NaN;
  return ARITHMETIC.get(of.text)?.(numberOf(part(of, 0)), numberOf(part(of, 1))) ?? NaN;
});

const ORDERINGS = new Map<string, (a: number, b: number) => boolean>([
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

/** What a condition comes to, where the text alone decides it. */
export function truthOf(of: Node): boolean | undefined {
  if (of.kind === 'word') return of.text === 'true';
  if (of.kind === 'number') return of.text !== '0';
  if (of.kind === 'text') return of.text !== '';
  if (of.kind !== 'op') return undefined;
  const [left, right] = [part(of, 0), part(of, 1)];
  if (of.text === '!') {
    const truth = truthOf(left);
    return truth === undefined ? undefined : !truth;
  }
  if (of.text === '&&' || of.text === '||') {
    const decisive = of.text === '||';
    const truths = of.parts.map(truthOf);
    if (truths.includes(decisive)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  }
  if (!isLiteral(left) || !isLiteral(right)) return undefined;
  if (of.text === '==' || of.text === '!=') return (keyOf(left) === keyOf(right)) === (of.text === '==');
  return ORDERINGS.get(of.text)?.(numberOf(left), numberOf(right));
}

/** Whether a value is written out in full, with nothing left to compute. */
export const isData = perNode((of): boolean => {
  if (isLiteral(of)) return true;
  if (of.kind === 'list' || of.kind === 'map' || of.kind === 'pair') return of.parts.every(isData);
  return of.kind === 'op' && of.parts.length > 0 && of.parts.every(isData);
});
