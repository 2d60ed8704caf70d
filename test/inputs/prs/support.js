/** Helpers that build and read small pull-request exports. */
import { readPullRequests } from '../../../src/inputs/prs/read.js';
import { getRowKey } from '../../../src/model/prs/pull-request.js';
import { createInputs } from '../files/support.js';

export const CREATED = '2026-07-14T09:00:00Z';
export const MERGED = '2026-07-14T09:30:00Z';

export const row = (number, more = {}) => ({ number, createdAt: CREATED, mergedAt: null, ...more });
export const rows = (count, more = () => ({})) =>
  Array.from({ length: count }, (_, index) => row(index + 1, more(index)));

/** A row leaves out the fields that its export lacks. Spelt out, a test can expect them to be undefined. */
const ABSENT = Object.fromEntries(
  ['isDraft', 'mergeCommit', 'headCommit', 'commitCount', 'marks', 'reviews', 'events'].map((key) => [
    key,
    undefined,
  ]),
);

export const withAbsentFields = (prs) => prs.map((pr) => ({ ...ABSENT, ...pr, key: getRowKey(pr) }));

/** Reads `files`, each named by itself unless `named` lists other paths. */
export async function readFiles(files, named = Object.keys(files), settings = {}, options = {}) {
  const { inputs } = createInputs(files, settings);
  const prs = await readPullRequests(
    inputs,
    named.map((path) => ({ path })),
    options,
  );
  const { remarks } = inputs.listUsed();
  return {
    prs: withAbsentFields(prs),
    keys: prs.map(getRowKey),
    remarks,
    codes: remarks.map(({ code }) => code),
  };
}

export const read = (content, settings, options) => readFiles({ prs: content }, ['prs'], settings, options);
