/** Runs for the done gate: the counterexamples' history, and honest runs to alter. */
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gateDone } from '../../src/index.js';
import { ROOT } from './cli.js';
import { newRepository, runGit } from './repository.js';
import { scratch } from './scratch.js';

export const COUNTEREXAMPLES = join(ROOT, 'fixtures/done');
export const ARTIFACT = `sha256:${'ab'.repeat(32)}`;

export function counterexampleRepository() {
  const repo = newRepository();
  const input = readFileSync(join(COUNTEREXAMPLES, 'history.fast-import'));
  runGit(repo.dir, ['fast-import', '--quiet'], { input });
  return repo;
}

export const minute = (count) => new Date(Date.UTC(2026, 2, 1, 10, count)).toISOString();

/** A contract and a report that prove VERIFIED, given the ids of a base, a result and what landed. */
export function honestRun(base, sha, landed = sha) {
  const predicate = 'response.status == 200';
  const acceptance = [
    { name: 'unit', command: 'npm test' },
    { name: 'lint', command: 'npm run lint' },
  ];
  const contract = {
    schema_version: '1.0',
    run_id: 'run-1',
    base_sha: base,
    write_scope: ['**'],
    acceptance,
    timeout_seconds: 600,
    production_readback: { predicate },
  };
  const report = {
    schema_version: '1.0',
    run_id: 'run-1',
    base_sha: base,
    accepted_at: minute(0),
    claimed_state: 'VERIFIED',
    claimed_at: minute(20),
    worker: { identity: 'worker' },
    result: { at: minute(10), sha, exit_code: 0, clean_tree: true, detached_head: false },
    acceptance: acceptance.map((check) => ({ at: minute(11), ...check, exit_code: 0, sha })),
    landing: { at: minute(12), sha: landed, by: 'merge-queue' },
    build: { at: minute(13), source_sha: landed, artifact: ARTIFACT },
    deploy: { at: minute(14), revision: landed, artifact: ARTIFACT },
    readback: {
      at: minute(15),
      serving_revision: landed,
      predicate,
      observed: { response: { status: 200 } },
    },
  };
  return { contract, report };
}

/** The gate's verdict, with the codes of its errors and of its warnings. A list of reports is a ledger. */
export async function gate(repo, { contract, report }, options = {}) {
  const lines = Array.isArray(report) ? report.map((line) => JSON.stringify(line)).join('\n') : report;
  const dir = scratch({ 'contract.json': contract, report: lines });
  const files = { contract: join(dir, 'contract.json'), report: join(dir, 'report') };
  return withCodes(await gateDone({ repo: repo.dir, target: 'main', ...files, ...options }));
}

export function withCodes(verdict) {
  const codes = (wanted) => verdict.findings.filter(({ level }) => level === wanted).map(({ code }) => code);
  return { ...verdict, errors: codes('error'), warnings: codes('warning') };
}

export function newKey(type = 'ed25519', namedCurve = 'P-256') {
  const { publicKey, privateKey } = generateKeyPairSync(type, { namedCurve });
  return {
    privateKey,
    privatePem: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    publicPem: publicKey.export({ type: 'spki', format: 'pem' }),
  };
}

/** The path of a file of trusted keys, from `[identity, key, stages, more fields]`. */
export function keysFile(...listed) {
  const keys = listed.map(([identity, key, stages, more]) => ({
    identity,
    public_key: key.publicPem,
    stages,
    ...more,
  }));
  return join(scratch({ 'keys.json': { schema: 'recount.keys/1', keys } }), 'keys.json');
}
