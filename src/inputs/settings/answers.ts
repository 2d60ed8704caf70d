/** Tells the documents of a settings file apart, and takes them out of whatever dates them. */
import * as z from 'zod';
import { isoTime } from '../../model/calendar.js';
import type { Observation, Protection } from '../../model/controls.js';
import { invalid, type Place, type RecountError } from '../../model/errors.js';
import { groupedBy } from '../../model/order.js';
import type { Instant } from '../../model/time.js';
import { quoted } from '../files/cells.js';
import { isFields, renamer, type Fields } from '../files/field-names.js';
import { optional, parseRecord, text, time } from '../files/fields.js';
import type { InputFile, Inputs } from '../files/inputs.js';
import { CLASSIC_KEYS, classicProtection } from './classic.js';
import { activeRuleset, branchRule, ruleset } from './ruleset.js';

export interface Answer extends Observation {
  readonly place: Place;
}

type Context = Pick<Answer, 'at' | 'branch' | 'place'>;

const NAMES = {
  observed_at: [],
  branch: [],
  default_branch: [],
  protection: ['branch_protection'],
  rulesets: [],
  ruleset: [],
  rules: ['branch_rules'],
};

const heading = z.object({
  observed_at: optional(time),
  branch: optional(text),
  default_branch: optional(text),
});

/** A list of exactly one page may have been saved without `--paginate`. */
const PAGE_SIZES = new Set([30, 100]);

const REMEDY =
  'Save the JSON of gh api repos/{owner}/{repo}/branches/BRANCH/protection, …/rules/branches/BRANCH or …/rulesets/ID.';

function notSettings(message: string, place: Place): RecountError {
  return invalid({ code: 'invalid-settings', message, remedy: REMEDY, place });
}

function branchIn(url: unknown): string | undefined {
  const name = typeof url === 'string' ? /\/branches\/(.+)\/protection$/.exec(url)?.[1] : undefined;
  return (
    name && (new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? name)
  );
}

/** `savedAt` dates the answers that carry no time of their own. */
export async function readAnswers(
  file: InputFile,
  inputs: Inputs,
  savedAt: Instant | null,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  const rename = renamer((keys) => file.matchKeys(keys, NAMES));
  const parsed = <T>(schema: z.ZodType<T>, value: unknown, { place }: Context): T =>
    parseRecord(schema, value, file, place.line);
  const add = (context: Context, protections: Protection[], complete: Answer['complete'] = null): void =>
    void answers.push({ ...context, defaultBranch: null, protections, complete });

  function readRuleset(value: Fields, context: Context): void {
    const { protection, updatedAt } = parsed(ruleset, value, context);
    if (updatedAt !== null && context.at !== null && updatedAt > context.at) {
      throw invalid({
        code: 'invalid-settings',
        message: `the ruleset was changed at ${isoTime(updatedAt)}, after it is said to have been observed (${isoTime(context.at)})`,
        remedy: 'Give the time at which the file was really saved.',
        place: context.place,
      });
    }
    // A ruleset is about no one branch, whichever was named beside it.
    add({ ...context, branch: null }, [protection]);
  }

  function readError(message: unknown, context: Context): void {
    if (message === 'Branch not protected') return add(context, [], 'classic');
    inputs.remark({
      code: 'settings-error',
      level: 'warning',
      message: `The forge answered ${quoted(message)}, so what was asked stays unknown.`,
      path: file.path,
    });
  }

  /** The rules of a branch, and summaries of rulesets, come only as whole lists. */
  function readList(
    items: readonly (readonly [unknown, Context])[],
    isWhole: boolean,
    context: Context,
  ): void {
    const isRule = ([value]: readonly [unknown, Context]): boolean =>
      isFields(value) && 'ruleset_id' in value;
    const rules = items.filter(isRule).map(([value, own]) => parsed(branchRule, value, own));
    for (const [id, group] of groupedBy(rules, ({ ruleset_id }) => ruleset_id))
      add(context, [activeRuleset(id, group)]);
    const before = answers.length;
    for (const item of items) if (!isRule(item)) read(...item);
    const rest = items.filter(([value]) => !isFields(value) || !('message' in value));
    const summaries = rest.filter(
      ([value]) => isFields(value) && 'enforcement' in value && !('rules' in value),
    );
    const isListed = rules.length > 0 || summaries.length > 0 || (isWhole && rest.length === items.length);
    const mayBeCut = PAGE_SIZES.has(rules.length) || PAGE_SIZES.has(summaries.length);
    if (isListed && !mayBeCut)
      add({ ...context, at: context.at ?? answers[before]?.at ?? null }, [], 'ruleset');
  }

  function read(given: unknown, outer: Context): void {
    if (Array.isArray(given))
      return readList(
        given.flat().map((item: unknown) => [item, outer] as const),
        true,
        outer,
      );
    if (!isFields(given))
      throw notSettings(`${quoted(given)} is no branch protection or ruleset`, outer.place);
    if ('protected' in given && 'name' in given)
      throw notSettings("a branch's summary does not show whether it requires review", outer.place);
    const value = rename(given);
    const own = parsed(heading, value, outer);
    const protectedBranch = branchIn(value.url);
    const branch = protectedBranch ?? own.branch?.replace(/^refs\/heads\//, '') ?? outer.branch;
    const context = { place: outer.place, at: own.observed_at ?? outer.at, branch };
    if ('enforcement' in value) return readRuleset(value, context);
    if (protectedBranch !== undefined || CLASSIC_KEYS.some((key) => key in value))
      return add(context, [parsed(classicProtection, value, context)], 'classic');
    if ('message' in value) return readError(value.message, context);
    const parts = [value.protection, value.rulesets, value.ruleset, value.rules].filter(Boolean);
    if (parts.length === 0 && own.default_branch === undefined)
      throw notSettings('this is no branch protection, ruleset or list of rules', outer.place);
    answers.push({ ...context, defaultBranch: own.default_branch ?? null, protections: [], complete: null });
    for (const part of parts) read(part, context);
  }

  const whole: Context = { at: savedAt, branch: null, place: { path: file.path } };
  const documents: [unknown, Context][] = [];
  const form = await file.records(
    (value, line) => documents.push([value, { ...whole, place: { path: file.path, line } }]),
    {
      onHeader: () => {
        throw notSettings('the file is not JSON', whole.place);
      },
    },
  );
  if (form !== 'json')
    throw notSettings(`the file is ${form === 'empty' ? 'empty' : 'not JSON'}`, whole.place);
  // `--slurp` wraps each page of a list in another list.
  const items = documents.flatMap(([value, own]) =>
    [value].flat().map((item: unknown) => [item, own] as const),
  );
  readList(items, items.length === 0, whole);
  return answers;
}
