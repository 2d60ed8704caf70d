import type { Iteration, Loop, RecordedLoop } from '../model/iteration.js';
import { groupedBy, sortedBy } from '../model/order.js';
import { counted } from '../model/readable.js';
import type { Admitted } from '../model/time.js';
import type { Boundary } from './boundary.js';

/** A log is in order, so it ends at its first iteration after the cutoff, whatever dates follow. */
function admitted(iterations: readonly Iteration[], { admit, window }: Boundary): Iteration<Admitted>[] {
  const late = iterations.findIndex(({ at }) => at !== undefined && admit(at) === null);
  return iterations.slice(0, late < 0 ? undefined : late).map((iteration) => {
    const at = admit(iteration.at) ?? undefined;
    // The commit of an undated iteration may be missing only because the snapshot is older than it.
    const mayBeLater = at === undefined && window.cutoff !== null && !iteration.git?.isInHistory;
    // In V8, an object that opens with a spread and then grows takes three times the memory.
    return Object.assign({}, iteration, { at, git: mayBeLater ? undefined : iteration.git });
  });
}

/** The loops that have an iteration in the window, by name. */
export function cutLoops(recorded: readonly RecordedLoop[], boundary: Boundary): { loops: Loop[] } {
  const cut = recorded.map((loop) => {
    const iterations = admitted(loop.iterations, boundary);
    const earlier = iterations.findLastIndex(({ at }) => !boundary.isInWindow(at ?? null)) + 1;
    return { ...loop, iterations, earlier };
  });
  const all = cut.flatMap(({ iterations }) => iterations);
  const late = recorded.reduce((sum, { iterations }) => sum + iterations.length, 0) - all.length;
  if (late > 0) {
    const message = `Left out: ${counted(late, 'iteration')} after the cutoff.`;
    boundary.remark({ code: 'iterations-after-cutoff', level: 'note', message });
  }
  const undated = all.filter(({ at }) => at === undefined).length;
  if (undated > 0 && (boundary.window.cutoff !== null || boundary.window.since !== null)) {
    const message = `Counted although they may lie outside the window: ${counted(undated, 'iteration')} with no time.`;
    boundary.remark({ code: 'iterations-undated', level: 'warning', message });
  }

  const running = cut.filter(({ iterations, earlier }) => iterations.length > earlier);
  const isOneFile = running.every(({ path }) => path === running[0]?.path);
  const namesakes = new Map(groupedBy(running, ({ name }) => name));
  const isTaken = (name: string): boolean => (namesakes.get(name)?.length ?? 0) > 1;
  const loops = running.map(({ name, path, pattern, direction, iterations, earlier }) => ({
    name: name === null ? (isOneFile ? null : path) : isTaken(name) ? `${path} ${name}` : name,
    pattern,
    direction,
    iterations,
    earlier,
  }));
  return { loops: sortedBy(loops, ({ name }) => name ?? '') };
}
