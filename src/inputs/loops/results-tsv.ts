/**
 * Reads an evaluation loop's `results.tsv`. Each row has a commit, a score in a column named after the
 * metric, and a status. The rows have no numbers, so their order gives them.
 */
import { invalid } from '../../base/errors.js';
import { COMMIT_ID } from '../../model/attempts/attempt.js';
import { normalizeName } from '../files/field-names.js';
import { optional, optionalText } from '../files/fields.js';
import type { InputFile } from '../files/input-file.js';
import { defineRecord, parseRecord } from '../files/record-schema.js';
import { interpretStatus, status, type LogFormat } from './format.js';

export const RESULTS_FIELDS = {
  commit: ['sha'],
  score: ['metric'],
  status: [],
  at: ['timestamp'],
  cost_usd: ['cost'],
  memory_gb: [],
  description: [],
};

const resultRowSchema = defineRecord(({ optionalTime, number }) => ({
  commit: optionalText,
  status,
  at: optionalTime,
  cost_usd: optional(number),
}));

/**
 * Finds the score's column: the one named for it, or else the only unknown column, or else the one after the
 * commit.
 */
function findScoreColumn(names: readonly string[], file: InputFile): string {
  const known = file.matchKeys(names, RESULTS_FIELDS);
  const others = names.filter((name) => normalizeName(name) !== '' && ![...known.values()].includes(name));
  const next = names[names.indexOf(known.get('commit') ?? '') + 1];
  const column = known.get('score') ?? others.find((name) => others.length === 1 || name === next);
  if (column !== undefined) return column;
  throw invalid({
    code: 'missing-field',
    message: 'it is not clear which column holds the score',
    remedy: 'Name it with --columns score=<header>.',
    place: { path: file.path },
  });
}

export const resultsTsvFormat: LogFormat = (first, file) => {
  const names = Object.keys(first);
  const known = file.matchKeys(names, RESULTS_FIELDS);
  if (!known.has('status') || !known.has('commit')) return undefined;
  const column = findScoreColumn(names, file);
  const scoreSchema = defineRecord(({ number }) => ({ [column]: optional(number) }));
  const rename = file.createRenamer(RESULTS_FIELDS);
  let rowCount = 0;
  return (record, line) => {
    const row = parseRecord(resultRowSchema, rename(record), file, line);
    const score = row.status === 'crash' ? undefined : parseRecord(scoreSchema, record, file, line)[column];
    // The first row often has a word, such as "baseline", for its commit.
    const commit = COMMIT_ID.test(row.commit ?? '') ? row.commit : undefined;
    const outcome = interpretStatus(row.status, score);
    const iteration = { number: ++rowCount, at: row.at, commit, costUsd: row.cost_usd, ...outcome };
    return { iteration, line, pattern: 'eval' };
  };
};
