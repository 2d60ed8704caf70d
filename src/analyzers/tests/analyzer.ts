/**
 * Measures how often the test gate would have flagged the changes in the history. It shows what the changes did to
 * tests, and not that any of them was wrong.
 */
import { mapValues } from '../../base/objects.js';
import { formatNumber, shortenId } from '../../base/readable.js';
import { listRows, type Analyzer } from '../../metrics/index.js';
import type { Finding } from '../../model/results/report.js';
import { TEST_POLICY_PATH } from '../../model/tests/test-policy.js';
import { describeRankedEdit, listFindingFacts } from '../../rules/tests/findings.js';
import { TEST_FINDING_MEANINGS, UNKNOWN_TEST_FILE_CODE } from '../../rules/tests/wording.js';
import { describeShare } from '../common/headlines.js';
import { changeRecords, listExaminedChanges, type ExaminedChange } from './backtest.js';
import { testMetrics } from './metrics.js';
import { proposeTestSteps } from './next-steps.js';
import { testTables } from './tables.js';
import { whatIfTables } from './what-if.js';

const INVALID_POLICY = 'test-policy-invalid';

/** An invalid policy is reported once, at the first change that it affects. */
function listChangeFindings(change: ExaminedChange, previous: ExaminedChange | undefined): Finding[] {
  const { base, head, diff, policyFault, blocking } = change;
  const blockers = new Set(blocking);
  const facts = { commit: head.id, justified: change.isJustified };
  const findings: Finding[] = [
    ...diff.findings.map((finding) => ({
      ...listFindingFacts(finding),
      ...facts,
      warn_only: !blockers.has(finding),
    })),
    ...diff.unknown.map((file) => ({ code: UNKNOWN_TEST_FILE_CODE, ...file, ...facts })),
  ];
  if (!policyFault || policyFault === previous?.policyFault) return findings;
  const place = { commit: base?.id ?? null, path: TEST_POLICY_PATH, line: policyFault.line };
  return [{ code: INVALID_POLICY, ...place }, ...findings];
}

function describeEditInCommit(finding: Finding): string {
  const status = finding.justified ? ', justified' : finding.warn_only ? ', warning only' : '';
  return `${describeRankedEdit(finding)} (in ${shortenId(finding.commit ?? '')}${status})`;
}

export const tests: Analyzer = {
  title: 'Test changes',
  addedIn: '0.1.0',
  corrections: {
    '0.2.0':
      'Settings in TOML, JSONC and INI are read as their tools read them, so a change to an indented or quoted key is seen. An approval by an app or by a stranger to the repository justifies no change. Tampering with the harness, mocks of the code under test, source that detects tests and added retries are now findings. Tests in C#, PHP, C++ and Bash are read, and those in other languages are judged by their lines. A check for exactly true or false that is given another value or a laxer matcher is a finding, and an expected error that is made more specific is none.',
  },
  needs: ['tests'],
  caveat:
    'A flagged change did something that can weaken a test, but most such changes are legitimate. Code that special-cases the inputs of its tests is not detected.',
  metrics: testMetrics,
  tables: { ...whatIfTables, ...testTables },
  findings: {
    ...mapValues(TEST_FINDING_MEANINGS, (meaning) => ({
      level: 'warning' as const,
      meaning,
      describe: describeEditInCommit,
      prose: ['risk_reason'],
      factsAddedIn: { risk: '0.2.0' } as const,
    })),
    [UNKNOWN_TEST_FILE_CODE]: {
      level: 'warning',
      meaning: 'A changed test file cannot be read, so it was not judged.',
      prose: ['reason'],
    },
    [INVALID_POLICY]: {
      level: 'warning',
      meaning:
        'The test policy is invalid from this commit on. The gate would have stopped with an error. The audit uses the default policy instead.',
    },
  },
  listFindings(context) {
    const changes = listExaminedChanges(context);
    return changes.flatMap((change, index) => listChangeFindings(change, changes[index - 1]));
  },
  rowExports: { test_changes: (context) => listRows(changeRecords, context) },
  proposeSteps: proposeTestSteps,
  headlines({ metrics }) {
    const share = describeShare(metrics['tests.flagged'], 'change');
    const unjustified = metrics['tests.unjustified']?.value;
    if (!share || typeof unjustified !== 'number') return [];
    const flaggedSentence = `The test gate would have flagged ${share}`;
    if (metrics['tests.flagged']?.value === 0) return [`${flaggedSentence}.`];
    const caveat =
      metrics['tests.reviewed']?.value === null ? ' in these records, which may not show every review' : '';
    return [`${flaggedSentence}; ${formatNumber(unjustified)} of them lack a reason or a review${caveat}.`];
  },
};
