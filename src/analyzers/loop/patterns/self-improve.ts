import { stands } from '../../../model/iteration.js';
import { counted } from '../../../model/readable.js';
import { HELD, told, type Pattern } from '../pattern.js';

const newRound = (
  name: string,
): { name: string; size: number; rows: number; skipped: number; done: Set<string> } => ({
  name,
  size: 0,
  rows: 0,
  skipped: 0,
  done: new Set(),
});

export const selfImprove: Pattern = {
  gate: 'type check and lint are clean',
  stopsWhen: "most of a round's units are skipped",
  measure: 'share of the round skipped',
  patience: 5,
  violations: {
    'skip-without-reason': {
      meaning: 'A unit was skipped with no reason, though skips are what stops this loop.',
      describe: ({ unit }) => `skipped ${unit === null ? 'work' : told(unit)} with no reason`,
    },
  },
  watch({ skip_share }) {
    let round = newRound('');
    let kept = 0;
    return (iteration) => {
      const { number, unit, action, skipped, units, reason } = iteration;
      // Without a name, a round is a row that counts its own skips, or lasts until a finished unit comes up again.
      const isOver = skipped !== undefined || (unit !== undefined && round.done.has(unit));
      const name = iteration.round ?? (isOver ? `from ${number}` : round.name);
      if (name !== round.name) round = newRound(name);
      if (unit !== undefined && action !== 'revert') round.done.add(unit);
      const skips = skipped ?? Number(action === 'skip');
      round.rows++;
      round.skipped += skips;
      round.size = units ?? round.size;
      const size = Math.max(round.size, round.rows);
      const lacking = skipped === undefined ? action === undefined && 'action' : round.size === 0 && 'units';
      const share = lacking ? undefined : round.skipped / size;
      const isDry = share !== undefined && share > skip_share;
      kept += Number(action === 'keep');
      return {
        round: name,
        checks: { 'skip-without-reason': skips === 0 ? undefined : reason ? HELD : [{ unit: unit ?? null }] },
        goal: lacking
          ? { needs: lacking }
          : isDry && `${round.skipped} of the round's ${counted(size, 'unit')} skipped`,
        // A skip moves on to the next unit, and counts towards the goal.
        isProgress: stands(iteration) || action === 'skip',
        value: share,
        standing: share,
        gain: kept,
      };
    };
  },
};
