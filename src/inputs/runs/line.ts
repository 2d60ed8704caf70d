/** One line of a run report, as the entries that it adds to its run. */
import * as z from 'zod';
import { ENDINGS, STATES } from '../../model/contract.js';
import type { Entry } from '../../model/run.js';
import type { Instant } from '../../model/time.js';
import { isFields, type FieldNames, type Fields } from '../files/field-names.js';
import { count, number, oneOf, optional, text, time, yesNo } from '../files/fields.js';
import { fromCell, listFromCell, nested } from './cells.js';

const HEX_DIGEST = /^(?:[a-z0-9]+:)?[0-9a-f]{7,}$/i;

/** A commit id, a revision or an artifact. Hexadecimal digits have no letter case. */
const id = optional(text).transform((value) =>
  value && HEX_DIGEST.test(value) ? value.toLowerCase() : value,
);
const word = optional(text);
/** Letter for letter: not even trimmed. */
const exact = z.string().nullish();
const at = optional(time);
const exitCode = optional(number.pipe(z.int()));
const flag = optional(yesNo);
const amount = optional(number.pipe(z.number().min(0)));

const SHAPES = {
  worker: { identity: word, model: word, provider: word, version: word },
  result: {
    at,
    sha: id,
    exit_code: exitCode,
    clean_tree: flag,
    detached_head: flag,
    changed_paths: z.preprocess(listFromCell, z.array(z.string()).nullish()).optional(),
  },
  acceptance: { at, name: word, command: exact, exit_code: exitCode, sha: id, clean_tree: flag },
  landing: { at, sha: id, by: word },
  build: { at, source_sha: id, artifact: id },
  deploy: { at, revision: id, artifact: id },
  readback: {
    at,
    serving_revision: id,
    predicate: exact,
    observed: z.preprocess(fromCell, z.record(z.string(), z.json()).nullish()).optional(),
  },
  failure: { at, stage: word, reason: word },
  rollback: { at, revision: id },
  escaped_defect: { at },
};

const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (isFields(value) ? [value] : value), z.array(item));

export const lineSchema = z.object({
  run_id: text,
  base_sha: id,
  contract_sha: id,
  contract: z.unknown().optional(),
  accepted_at: at,
  claimed_state: optional(oneOf([...STATES, ...ENDINGS])),
  claimed_at: at,
  worker: z.object(SHAPES.worker).optional(),
  result: z.object(SHAPES.result).optional(),
  acceptance: listOf(z.object(SHAPES.acceptance)).optional(),
  landing: z.object(SHAPES.landing).optional(),
  build: z.object(SHAPES.build).optional(),
  deploy: z.object(SHAPES.deploy).optional(),
  readback: z.object(SHAPES.readback).optional(),
  failure: z.object(SHAPES.failure).optional(),
  rollback: z.object(SHAPES.rollback).optional(),
  escaped_defect: z.object(SHAPES.escaped_defect).optional(),
  attestations: listOf(z.unknown()).optional(),
  retries: optional(count),
  takeover_minutes: amount,
  tokens: optional(count),
  cost_usd: amount,
});

export type Line = z.output<typeof lineSchema>;

/** A column may be spelt `result.sha`, `result_sha` or `Result SHA`. */
export const LINE_FIELDS: FieldNames = Object.fromEntries(
  [
    'schema_version',
    ...Object.keys(lineSchema.shape),
    ...Object.entries(SHAPES).flatMap(([stage, shape]) => Object.keys(shape).map((key) => `${stage}.${key}`)),
  ].map((name) => [name, []]),
);

/** A row of a table, or a line of JSON, in the shape that `lineSchema` reads. */
export function shaped(record: Fields): Fields {
  // Where a path starts with a capital, the whole header was recased, the observed names in it too.
  const columns = Object.entries(record).map(([key, value]) => [
    /^[A-Z].*\./.test(key) ? key.toLowerCase() : key,
    value,
  ]);
  return nested(Object.fromEntries(columns), (key, value) => {
    const isStructure = Object.hasOwn(SHAPES, key) || key === 'attestations';
    const read = isStructure || key.startsWith('readback.observed.') ? fromCell(value) : value;
    if (key === 'worker' && !isFields(read)) return { identity: value };
    if (!isStructure || typeof read === 'object') return read ?? undefined;
    // `rollback: false` says that there was none, and `escaped_defect: true` that there was one.
    if (/^(?:false|no|0|n\/a|none)$/i.test(String(value))) return undefined;
    return /^(?:true|yes|1)$/i.test(String(value)) ? {} : read;
  });
}

const dated = (instant: Instant | undefined): { at: Instant | null; knownAt: Instant | null } => ({
  at: instant ?? null,
  knownAt: instant ?? null,
});

function linksOf({ result, acceptance = [], landing, build, deploy, readback }: Line): Entry[] {
  const links: (Entry | undefined)[] = [
    result && {
      stage: 'result',
      ...dated(result.at),
      sha: result.sha ?? null,
      exitCode: result.exit_code ?? null,
      isClean: result.clean_tree ?? null,
      isDetached: result.detached_head ?? null,
      changedPaths: result.changed_paths ? [...new Set(result.changed_paths)].sort() : null,
    },
    ...acceptance.map((check): Entry => ({
      stage: 'acceptance',
      ...dated(check.at),
      name: check.name ?? null,
      command: check.command ?? null,
      exitCode: check.exit_code ?? null,
      sha: check.sha ?? null,
      isClean: check.clean_tree ?? null,
    })),
    landing && { stage: 'landing', ...dated(landing.at), sha: landing.sha ?? null, by: landing.by ?? null },
    build && {
      stage: 'build',
      ...dated(build.at),
      sourceSha: build.source_sha ?? null,
      artifacts: build.artifact === undefined ? [] : [build.artifact],
    },
    deploy && {
      stage: 'deploy',
      ...dated(deploy.at),
      revision: deploy.revision ?? null,
      artifact: deploy.artifact ?? null,
    },
    readback && {
      stage: 'readback',
      ...dated(readback.at),
      servingRevision: readback.serving_revision ?? null,
      predicate: readback.predicate ?? null,
      observed: readback.observed ?? null,
    },
  ];
  return links.filter((link) => link !== undefined);
}

const timesOf = (entries: readonly Entry[]): Instant[] =>
  entries.flatMap((entry) => entry.at ?? []).sort((a, b) => a - b);

/** The first entry is always the line's details, with no contract yet. */
export function entriesOf(line: Line): Entry[] {
  const { worker, failure, rollback, escaped_defect: defect, claimed_state: state } = line;
  const chain = linksOf(line);
  if (line.accepted_at !== undefined) chain.push({ stage: 'accepted', ...dated(line.accepted_at) });
  const events: (Entry | undefined)[] = [
    // With no time of its own, a claim was not made before the evidence that stands beside it.
    state && {
      stage: 'claim',
      state,
      at: line.claimed_at ?? null,
      knownAt: line.claimed_at ?? timesOf(chain).at(-1) ?? null,
    },
    failure && {
      stage: 'failure',
      ...dated(failure.at),
      failedStage: failure.stage ?? null,
      reason: failure.reason ?? null,
    },
    rollback && { stage: 'rollback', ...dated(rollback.at), revision: rollback.revision ?? null },
    defect && { stage: 'escaped_defect', ...dated(defect.at) },
  ];
  const entries = [...chain, ...events.filter((entry) => entry !== undefined)];
  const details: Entry = {
    stage: 'details',
    ...dated(timesOf(entries)[0]),
    baseSha: line.base_sha ?? null,
    contractSha: line.contract_sha?.replace(/^sha256:/, '') ?? null,
    contract: null,
    worker: {
      identity: worker?.identity ?? null,
      model: worker?.model ?? null,
      provider: worker?.provider ?? null,
      version: worker?.version ?? null,
    },
    totals: {
      retries: line.retries ?? null,
      takeoverMinutes: line.takeover_minutes ?? null,
      tokens: line.tokens ?? null,
      costUsd: line.cost_usd ?? null,
    },
  };
  return [details, ...entries];
}
