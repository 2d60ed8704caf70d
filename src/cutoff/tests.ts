import type { Records } from '../model/snapshot.js';
import type { TestHistory } from '../model/test-history.js';
import type { Boundary } from './boundary.js';
import { rewound } from './history.js';

/** What a change did to the tests is admitted when the snapshot reaches its last commit. */
export function cutTests(
  tests: TestHistory,
  history: NonNullable<Records['history']>,
  boundary: Boundary,
): { tests: TestHistory } {
  const { commits } = rewound(history, boundary);
  return { tests: new Map([...tests].filter(([head]) => commits.has(head))) };
}
