/**
 * The stored format of an iteration, from which its JSON Schema and the help of `record iteration` are
 * generated.
 */
import * as z from 'zod';
import { COMMIT_ID } from '../attempts/attempt.js';
import { ITERATION_ACTIONS, DIRECTIONS, GATE_RESULTS, PATTERN_NAMES } from './iteration.js';

export const ITERATION_FORMAT = 'recount.iteration/1';

const text = z.string().min(1).optional();
const texts = z.array(z.string().min(1)).optional();
const count = z.int().min(0).optional();
const commit = z.string().regex(COMMIT_ID).optional();
const yesNo = z.boolean().optional();

/** One line of an iteration log, as recount writes it. The reader also accepts other spellings. */
export const iterationSchema = z
  .looseObject({
    schema: z.literal(ITERATION_FORMAT).optional(),
    iteration: z.int().min(0).describe('Its number; 0 with no action is the baseline'),
    at: z.iso.datetime({ offset: true }).optional().describe('When it ended'),
    loop: text.describe('The name of the loop, if a log holds several'),
    pattern: z.enum(PATTERN_NAMES).optional().describe('The kind of loop'),
    direction: z.enum(DIRECTIONS).optional().describe('Which score is better'),
    unit: text.describe('What it worked on: a file, a test, a batch'),
    base: commit.describe('HEAD when it started; by default the last kept commit'),
    commit: commit.describe('The commit of its change'),
    changes: count.describe('How many separate changes it made'),
    gate: z.enum(GATE_RESULTS).optional().describe("The gate's result"),
    exit_code: z.int().optional().describe("Instead of gate: the gate's exit code"),
    action: z.enum(ITERATION_ACTIONS).optional().describe('What was done with the change'),
    reason: text.describe('Why it was skipped'),
    score: z.number().optional().describe('The score that was measured'),
    remaining: count.describe('What is left: failing tests, sites, gaps, steps or rows'),
    failure: text.describe('A signature that is the same for the same failure'),
    failing: texts.describe('The tests that fail'),
    cost_usd: z.number().min(0).optional().describe('What it cost'),
    round: text.describe('self-improve, bug-hunt: the round that it belongs to'),
    units: count.describe('self-improve: how many units the round has'),
    skipped: count.describe('self-improve: how many units were skipped, in a row for a whole round'),
    tests_weakened: yesNo.describe('test-and-fix: whether a test was weakened'),
    tests_edited: yesNo.describe('refactor: whether an existing test was edited'),
    target_reached: yesNo.describe('refactor: whether the target structure is reached'),
    found: texts.describe('bug-hunt: the findings that were raised'),
    rejected: texts.describe('bug-hunt: those that were refuted'),
    reproduced: texts.describe('bug-hunt: those that have a reproduction'),
    new: count.describe('bug-hunt: how many the loop counted as new'),
    lenses: texts.describe("bug-hunt: each finder's lens"),
    cited: texts.describe("research: each claim's source"),
    read: texts.describe('research: the sources that were read'),
    unsourced: count.describe('research: how many claims cite nothing'),
    cursor: text.describe('backfill: where the cursor is'),
    end: text.describe('backfill: where it must get to'),
    checkpoint: text.describe('backfill: the checkpoint that was saved, or no'),
    replay: yesNo.describe('backfill: whether this batch was run before'),
    source_count: count.describe('backfill: rows in the source'),
    destination_count: count.describe('backfill: rows in the destination'),
  })
  .meta({ title: 'recount iteration', description: 'One iteration of an agent loop' });

export type IterationRecord = z.output<typeof iterationSchema>;
