import type { Surroundings } from '../languages/language.js';
import type { Node } from '../syntax/node.js';

/** An answer, and all that was asked of the surroundings to reach it. */
interface Memory<T> {
  readonly answer: T;
  readonly setting: string;
  readonly asked: readonly (readonly [name: string, value: Node | undefined])[];
}

const settingOf = ({ parent, isInSuite }: Surroundings): string =>
  `${isInSuite} ${parent?.role} ${parent?.base}`;

/**
 * Versions of a file share most of their statements, so an answer about one is kept. It is used again only where
 * the surroundings would give the same replies: a result never depends on what was read before.
 */
export function remembered<T>(): (of: Node, around: Surroundings, ask: (around: Surroundings) => T) => T {
  const memories = new WeakMap<Node, Memory<T>>();
  return (of, around, ask) => {
    const setting = settingOf(around);
    const known = memories.get(of);
    if (known?.setting === setting && known.asked.every(([name, value]) => around.valueOf(name) === value))
      return known.answer;
    const asked: [string, Node | undefined][] = [];
    const valueOf = (name: string): Node | undefined => {
      const value = around.valueOf(name);
      asked.push([name, value]);
      return value;
    };
    const answer = ask({ valueOf, parent: around.parent, isInSuite: around.isInSuite });
    memories.set(of, { answer, setting, asked });
    return answer;
  };
}
