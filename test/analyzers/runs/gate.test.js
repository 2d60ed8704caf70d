import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { audit, gateDone } from '../../../src/index.js';
import { valuesOf } from '../../support/audit.js';
import { COUNTEREXAMPLES, counterexampleRepository } from '../../support/runs.js';

const { dir: repo } = counterexampleRepository();
const keys = join(COUNTEREXAMPLES, 'keys.yml');
const fileOf = (name, file) => join(COUNTEREXAMPLES, name, file);
const cases = readdirSync(COUNTEREXAMPLES).filter((name) => existsSync(fileOf(name, 'contract.json')));

test.each(cases)(
  'the audit verifies %s only if the gate passes it, and names the same faults',
  async (name) => {
    const [contract, report] = [fileOf(name, 'contract.json'), fileOf(name, 'report.json')];
    const verdict = await gateDone({ repo, target: 'main', keys, contract, report });
    const audited = await audit({ repo, ref: 'main', keys, runs: report, only: 'done,runs' });
    const passes = Number(verdict.outcome === 'pass');
    expect(valuesOf(audited)).toMatchObject({
      'done.claims': 1,
      'done.supported': passes,
      'runs.verified': passes,
    });
    const codes = audited.findings.map(({ code }) => code.replace('run-tests-weakened', 'tests-weakened'));
    expect(verdict.findings.map(({ code }) => code)).toEqual(expect.arrayContaining(codes));
    expect(codes.includes(name)).toBe(name !== 'honest' && name !== 'repository-missing');
  },
);
