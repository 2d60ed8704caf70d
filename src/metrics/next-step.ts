/** How an analyzer proposes what to do about its figures. `analyzers/next-steps.ts` ranks the proposals. */
import type { NextStep } from '../model/results/next-steps.js';
import type { Results, Subject } from '../model/results/report.js';
import type { Context } from './context.js';

/** The kinds of step, in the order in which they are ranked. */
export const STEP_KINDS = [
  'add-gate',
  'repair-gate',
  'complete-evidence',
  'look-closer',
  'export-more',
] as const;

export interface ProposedStep
  extends Omit<NextStep, 'caught' | 'cost'>, Partial<Pick<NextStep, 'caught' | 'cost'>> {
  readonly kind: (typeof STEP_KINDS)[number];
}

/** Says that an analyzer's gate would have caught too little to be worth adding. */
export interface NothingToCatch extends Pick<NextStep, 'found' | 'figure' | 'value' | 'of'> {
  readonly kind: 'nothing-to-catch';
}

/** A report before it has its next steps and its digests. */
export interface DraftReport extends Results {
  readonly subject: Subject;
}

export type ProposeSteps = (report: DraftReport, context: Context) => (ProposedStep | NothingToCatch)[];
