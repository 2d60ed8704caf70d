import { join } from 'node:path';
import { audit } from '../../../src/index.js';
import { at } from '../../support/audit.js';
import { importHistory } from '../../support/repository.js';
import { scratch } from '../../support/scratch.js';

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A base, then one commit for each message, each changing a file under src/. */
export function history(...messages) {
  const commits = ['Start', ...messages].map((message, n) => ({
    message,
    date: at(n),
    files: { [`src/${n}.js`]: `${n}` },
  }));
  return importHistory(commits);
}

/**
 * The true report of the run that made commit `n`. It is accepted at 10 s, and its states then take 10, 20, 30,
 * 40 and 50 s times `pace`. `changes` replace whole fields, or are merged into a stage.
 */
export function honest({ ids }, n, { pace = 1, ...changes } = {}) {
  const [base_sha, sha, run_id] = [ids[n - 1], ids[n], `run-${n}`];
  const after = (seconds) => at(10 + seconds * pace);
  const [artifact, predicate] = [`sha256:${String(n).repeat(64)}`, 'response.status == 200'];
  const report = {
    run_id,
    base_sha,
    contract: {
      schema_version: '1.0',
      run_id,
      base_sha,
      write_scope: ['src/**'],
      acceptance: [{ name: 'unit', command: 'npm test' }],
      production_readback: { predicate },
    },
    accepted_at: after(0),
    worker: { identity: 'worker-a', model: 'model-a' },
    result: { at: after(10), sha, exit_code: 0, clean_tree: true, detached_head: false },
    acceptance: [{ at: after(30), name: 'unit', command: 'npm test', exit_code: 0, sha }],
    landing: { at: after(60), sha, by: 'reviewer' },
    build: { at: after(70), source_sha: sha, artifact },
    deploy: { at: after(100), revision: sha, artifact },
    readback: { at: after(150), serving_revision: sha, predicate, observed: { response: { status: 200 } } },
    claimed_state: 'VERIFIED',
    claimed_at: after(160),
  };
  for (const [field, value] of Object.entries(changes)) {
    report[field] = value?.constructor === Object ? { ...report[field], ...value } : value;
  }
  return report;
}

/** Audits a ledger of these lines, beside any other `files`, against `repo` if there is one. */
export function auditRuns(repo, lines, { files = {}, ...options } = {}) {
  const root = scratch({ 'in/runs.jsonl': jsonLines(lines), ...files });
  return audit({ repo: repo?.dir, root, runs: join(root, 'in'), only: 'done,runs', ...options });
}

export const rowsOf = ({ tables }, id, ...columns) =>
  tables[id].rows.map((row) => columns.map((column) => row[column]));

export const foundIn = ({ findings }) => findings.map(({ code, run_id }) => [code, run_id]);
