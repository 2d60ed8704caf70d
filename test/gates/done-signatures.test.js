import { createPublicKey, sign } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { attest, audit } from '../../src/index.js';
import { isSignedBy } from '../../src/inputs/runs/dsse.js';
import { importHistory } from '../support/repository.js';
import { ARTIFACT, gate, honestRun, keysFile, newKey } from '../support/runs.js';
import { scratch } from '../support/scratch.js';

const repo = importHistory([{ files: { a: '1' } }, { files: { a: '2' } }]);
const [base, sha] = repo.ids;
const STAGES = ['result', 'acceptance', 'landing', 'build', 'deploy', 'readback'];
const [ci, probe, worker] = [newKey('ec'), newKey(), newKey()];
const keys = keysFile(
  ['ci', ci, STAGES.slice(0, 5)],
  ['probe', probe, ['readback']],
  ['Worker', worker, STAGES],
);

function requiring(stages) {
  const run = honestRun(base, sha);
  return { ...run, contract: { ...run.contract, require_signed: stages } };
}

async function signed({ contract, report }, stage, key) {
  const dir = scratch({ 'contract.json': contract, 'run.json': report, 'key.pem': key.privatePem });
  const out = join(dir, 'out.jsonl');
  await attest({ stage, report: join(dir, 'run.json'), key: join(dir, 'key.pem'), out });
  return JSON.parse(readFileSync(out, 'utf8'));
}

const gateWith = (run, attestations, options) =>
  gate(repo, { ...run, report: { ...run.report, attestations } }, { keys, ...options });

const statementIn = ({ payload }) => JSON.parse(Buffer.from(payload, 'base64'));

// The values are those of "Test Vectors" in protocol.md of https://github.com/secure-systems-lab/dsse.
test("the DSSE specification's test vector verifies, and no alteration of it", async () => {
  const coordinate = (value) =>
    Buffer.from(value.toString(16).padStart(64, '0'), 'hex').toString('base64url');
  const x = coordinate(46950820868899156662930047687818585632848591499744589407958293238635476079160n);
  const y = coordinate(5640078356564379163099075877009565129882514886557779369047442380624545832820n);
  const key = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' });
  const sig = 'A3JqsQGtVsJ2O2xqrI5IcnXip5GToJ3F+FnZ+O88SjtR6rDAajabZKciJTfUiHqJPcIAriEGAHTVeCUjW2JIZA==';
  const envelope = {
    payload: 'aGVsbG8gd29ybGQ=',
    payloadType: 'http://example.com/HelloWorld',
    signatures: [{ sig }],
  };
  const variants = [
    {},
    { signatures: [{ sig: 'AAAA' }, { keyid: 'wrong', sig: sig.replaceAll('+', '-') }] },
    { payload: btoa('hello worle') },
    { payloadType: 'http://example.com/Other' },
    { signatures: [] },
  ];
  const verified = await Promise.all(variants.map((change) => isSignedBy({ ...envelope, ...change }, key)));
  expect(verified).toEqual([true, true, false, false, false]);
});

describe('signed stages', () => {
  test('require_signed: true needs all six, by P-256 or Ed25519', async () => {
    const run = requiring(true);
    const all = await Promise.all(
      STAGES.map((stage) => signed(run, stage, stage === 'readback' ? probe : ci)),
    );
    const verdict = await gateWith(run, all);
    expect(verdict).toMatchObject({ outcome: 'pass', findings: [] });
    expect(verdict.tables.evidence.rows.filter(({ basis }) => basis === 'self-reported')).toEqual([]);
    expect(statementIn(all[5])).toMatchObject({
      _type: 'https://in-toto.io/Statement/v1',
      subject: [{ digest: { gitCommit: sha } }],
      predicate: { run_id: 'run-1', readback: { serving_revision: sha } },
    });
    for (const left of all) {
      expect(
        (
          await gateWith(
            run,
            all.filter((each) => each !== left),
          )
        ).errors,
      ).toEqual(['signature-missing']);
    }
  });

  const run = requiring(['readback']);
  const errorsWith = async (envelope, options) => (await gateWith(run, [await envelope], options)).errors;

  test('a key counts only for its stages, and only if it is listed', async () => {
    expect(await errorsWith(signed(run, 'readback', ci))).toEqual(['signature-untrusted']);
    expect(await errorsWith(signed(run, 'readback', probe), { keys: undefined })).toEqual([
      'signature-untrusted',
    ]);
  });

  test("the worker's key is refused under any name", async () => {
    const envelope = signed(run, 'readback', worker);
    const twice = keysFile(['probe', worker, ['readback']], ['worker', worker, []]);
    const marked = keysFile(['agent-7', worker, ['readback'], { worker: true }]);
    for (const file of [keys, twice, marked])
      expect(await errorsWith(envelope, { keys: file })).toEqual(['signed-by-worker']);
    const renamed = {
      contract: { ...run.contract, worker: 'worker' },
      report: { ...run.report, worker: { identity: 'other' } },
    };
    expect((await gateWith(renamed, [await signed(renamed, 'readback', worker)])).errors).toEqual([
      'signed-by-worker',
    ]);
  });

  test('evidence of another run or contract is replayed, and stands in for no stage', async () => {
    const earlier = {
      contract: { ...run.contract, run_id: 'run-0' },
      report: { ...run.report, run_id: 'run-0' },
    };
    const laxer = { ...run, contract: { ...run.contract, timeout_seconds: 9999 } };
    for (const other of [earlier, laxer])
      expect(await errorsWith(signed(other, 'readback', probe))).toEqual(['signature-replayed']);
    const bare = honestRun(base, sha);
    delete bare.report.readback;
    expect(await gateWith(bare, [await signed(earlier, 'readback', probe)])).toMatchObject({
      errors: ['readback-missing'],
      warnings: ['signature-replayed'],
    });
  });

  test('neither the report nor the payload can be edited after signing', async () => {
    const failing = structuredClone(run);
    failing.report.readback.observed.response.status = 503;
    const envelope = await signed(failing, 'readback', probe);
    expect(await errorsWith(envelope)).toContain('stage-conflict');
    const payload = btoa(atob(envelope.payload).replace('"status":503', '"status":200'));
    expect(await errorsWith({ ...envelope, payload })).toEqual(['signature-untrusted']);
  });

  test('an unfit key, or a stage that is not recorded, is refused', async () => {
    await expect(signed(run, 'readback', newKey('ec', 'P-384'))).rejects.toMatchObject({
      code: 'invalid-key',
    });
    const bare = { ...run, report: { ...run.report, build: undefined } };
    await expect(signed(bare, 'build', ci)).rejects.toMatchObject({ code: 'cannot-attest' });
    const leaked = keysFile(['ci', { publicPem: ci.privatePem }, ['build']]);
    await expect(gateWith(run, [], { keys: leaked })).rejects.toMatchObject({
      message: 'the file holds a private key',
    });
  });
});

test.each([
  ['the signer as its worker', () => ({ worker: { identity: 'probe' } })],
  ['its own contract', (contract) => ({ contract })],
  ['another contract', () => ({ contract_sha: 'f'.repeat(64) })],
])('a line from after the cutoff that names %s changes nothing', async (_, more) => {
  const run = requiring(['readback']);
  delete run.report.worker;
  const report = { ...run.report, attestations: [await signed(run, 'readback', probe)] };
  const later = { run_id: 'run-1', rollback: { at: '2999-01-01T00:00:00Z' }, ...more(run.contract) };
  const auditOf = (...lines) => {
    const runs = scratch({ 'contract.json': run.contract, 'runs.json': lines });
    return audit({ repo: repo.dir, runs, keys, cutoff: '2998-01-01', only: 'done,runs' });
  };
  const [before, after] = [await auditOf(report), await auditOf(report, later)];
  expect(before.metrics['done.supported'].value).toBe(1);
  expect(after.results_digest).toBe(before.results_digest);
});

describe('SLSA provenance', () => {
  const source = (name, gitCommit) => ({
    uri: `git+https://example.test/team/${name}@refs/heads/main`,
    digest: { gitCommit },
  });
  const statement = (predicate, version = 'v1') => ({
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ digest: { sha256: '00'.repeat(32) } }, { digest: { sha256: ARTIFACT.slice(7) } }],
    predicateType: `https://slsa.dev/provenance/${version}`,
    predicate,
  });
  const built = (
    own,
    tool,
    externalParameters = { workflow: { repository: 'https://example.test/team/site' } },
  ) =>
    statement({
      buildDefinition: {
        externalParameters,
        resolvedDependencies: [source('tool', tool), source('site', own)],
      },
    });

  function bundle(content, { privateKey }) {
    const [payloadType, body] = ['application/vnd.in-toto+json', JSON.stringify(content)];
    const sig = sign('sha256', Buffer.from(`DSSEv1 28 ${payloadType} ${body.length} ${body}`), privateKey);
    return {
      dsseEnvelope: { payloadType, payload: btoa(body), signatures: [{ sig: sig.toString('base64') }] },
    };
  }

  async function buildLink(provenance, terms = {}) {
    const run = honestRun(base, sha);
    delete run.report.build;
    const attestation = join(scratch({ provenance }), 'provenance');
    const verdict = await gate(
      repo,
      { ...run, contract: { ...run.contract, ...terms } },
      { keys, attestation },
    );
    return [verdict.tables.evidence.rows.find(({ fact }) => fact === 'built from').basis, ...verdict.errors];
  }

  test('it is signed only where a trusted key verifies it', async () => {
    const required = { require_signed: ['build'] };
    const strangers = bundle(built(sha, base), newKey('ec'));
    expect(await buildLink(bundle(built(sha, base), ci), required)).toEqual(['signed']);
    expect(await buildLink(strangers)).toEqual(['self-reported']);
    expect(await buildLink(strangers, required)).toEqual(['self-reported', 'signature-untrusted']);
    expect(await buildLink(built(sha, base), required)).toEqual(['self-reported', 'signature-missing']);
  });

  test('the source is chosen by its repository, not by its place or by what would pass', async () => {
    expect(await buildLink(built(base, sha))).toEqual(['self-reported', 'build-mismatch']);
    await expect(buildLink(built(sha, base, {}))).rejects.toMatchObject({ code: 'invalid-attestation' });
    expect(await buildLink(built(sha, base, {}), { repository: 'git@example.test:team/site.git' })).toEqual([
      'self-reported',
    ]);
    expect(await buildLink(built(sha, base), { repository: 'example.test/team/fork' })).toEqual([
      'self-reported',
      'build-missing',
    ]);
  });

  test('version 0.2 is read too', async () => {
    const configSource = { uri: source('site').uri, digest: { sha1: sha } };
    expect(await buildLink(statement({ invocation: { configSource } }, 'v0.2'))).toEqual(['self-reported']);
  });
});
