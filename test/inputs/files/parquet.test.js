/** Parquet files as DuckDB writes them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, it } from 'vitest';
import { at, auditOf, ghRow, resultsOf, valuesOf } from '../../support/audit.js';
import { scratch } from '../../support/scratch.js';
import { expectFault, readRecords } from './support.js';

const connection = await (await DuckDBInstance.create()).connect();

async function toParquet(query, options = '') {
  const path = join(scratch({}), 'out');
  await connection.run(`COPY (${query}) TO '${path}' (FORMAT parquet ${options})`);
  return readFileSync(path);
}

const reviews = (n) => (n % 2 ? [{ author: { login: 'u2' }, state: 'APPROVED', submittedAt: at(n) }] : []);
const ROWS = Array.from({ length: 7 }, (_, n) =>
  ghRow(n + 1, { merged: n < 5 ? 50 * n : null, reviews: reviews(n) }),
);
const fromRows = () => `FROM read_json('${join(scratch({ rows: ROWS }), 'rows')}')`;

it.each(['uncompressed', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4'])(
  'gives what JSON gives, with %s',
  async (codec) => {
    const prs = await toParquet(fromRows(), `, COMPRESSION ${codec}`);
    expect(resultsOf(await auditOf({ prs }))).toEqual(resultsOf(await auditOf({ prs: ROWS })));
  },
);

it('reads every row group, and only the columns that are needed', async () => {
  const bytes = await toParquet("SELECT range AS n, 'x' AS other FROM range(5000)", ', ROW_GROUP_SIZE 2048');
  const expected = Array.from({ length: 5000 }, (_, n) => [n + 1, { n }]);
  for (const content of [bytes, gzipSync(bytes)])
    expect(await readRecords(content, { selectColumns: () => ['n'] })).toEqual(expected);
});

it('reads any text, among ASCII ones', async () => {
  const texts = ['plain', '', 'café', '日本語 👩', 'x'.repeat(200), 'last'];
  const bytes = await toParquet(`FROM unnest([${texts.map((text) => `'${text}'`).join()}]) t(text)`);
  expect(await readRecords(bytes)).toEqual(texts.map((text, at) => [at + 1, { text }]));
});

it('keeps every digit of a large id, and takes NaN for no value', async () => {
  const bytes = await toParquet("SELECT 9007199254740993 AS id, 'NaN'::DOUBLE AS cost");
  expect(await readRecords(bytes)).toEqual([[1, { id: '9007199254740993', cost: null }]]);
});

it.each([
  ["TIMESTAMP '2026-03-01 09:00:00'", 3600],
  ["TIMESTAMP_NS '2026-03-01 09:00:00'", 3600],
  ["TIMESTAMPTZ '2026-03-01 00:30:00+00'", 1800],
  ["DATE '2026-03-01'", 36_000],
])('reads %s in --tz only if it has no zone', async (created, seconds) => {
  const prs = await toParquet(
    `SELECT ${created} AS created_at, TIMESTAMPTZ '2026-03-01 01:00:00+00' AS merged_at`,
  );
  expect(valuesOf(await auditOf({ prs }, { tz: 'Asia/Tokyo' }))['latency.median']).toBe(seconds);
});

it('reads a sheet that was converted with its empty rows', async () => {
  const prs = await toParquet(
    `FROM (VALUES (1, '${at(0)}', '${at(60)}'), (NULL, NULL, NULL), (2, '${at(0)}', '${at(180)}'), (NULL, '', ' '))
     t(number, created_at, merged_at)`,
  );
  const reviews = await toParquet(
    `FROM (VALUES (NULL, NULL, NULL, NULL), (2, 'u2', 'APPROVED', '${at(30)}')) t(pr_number, reviewer, state, submitted_at)`,
  );
  const report = await auditOf({ prs, reviews });
  expect(valuesOf(report)).toMatchObject({ 'prs.created': 2, 'latency.median': 120, 'review.approved': 1 });
  expect(report.subject.remarks.map(({ message }) => message)).toContain(
    'Left out as not pull requests: empty entries (2).',
  );
});

it.each([{ number: 2, created_at: null, merged_at: null }, { data: null }])(
  'takes %j for no empty row',
  async (record) => {
    const prs = [{ number: 1, created_at: at(0), merged_at: null }, record];
    await expect(auditOf({ prs })).rejects.toMatchObject({ place: { path: 'prs' } });
  },
);

it('names the row of a bad value', async () => {
  const prs = await toParquet(
    `FROM (VALUES ('${at(0)}', NULL), ('${at(0)}', 'soon')) t(created_at, merged_at)`,
  );
  await expectFault(auditOf({ prs }), 'invalid-time', { place: { path: 'prs', line: 2 } });
});

it('refuses a file that is cut short', async () => {
  await expectFault(readRecords((await toParquet(fromRows())).subarray(0, -20)), 'invalid-parquet');
});

it('refuses a file that unpacks past the limit, unless that column is not needed', async () => {
  const bytes = await toParquet("SELECT 1 AS n, repeat('x', 40000000) AS big", ', COMPRESSION zstd');
  await expectFault(readRecords(bytes), 'input-too-large');
  expect(await readRecords(bytes, { selectColumns: () => ['n'] })).toEqual([[1, { n: 1 }]]);
});
