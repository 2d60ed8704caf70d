/** Reports the shortcuts that a change added to test code. This is the entry point of the folder. */
import { memoize } from '../../base/memoize.js';
import type { TestFinding, TestFindingCode } from '../../model/tests/test-change.js';
import { getLineNumber, shortenFinding } from '../compare/findings.js';
import { pairByKey, startPairing } from '../compare/pairing.js';
import { maskText } from '../text/mask.js';
import { findReach } from '../text/reach.js';
import { SETUP_FILE } from './exits.js';
import { HARNESS_RULES } from './harness.js';
import { FOCUS_RULES, QUARANTINE_RULES, SKIP_RULES } from './markers.js';
import { MOCK_RULES, readMockTarget, type MockRule, type MockTarget } from './mocks.js';
import { countRetries, RETRY_RULES } from './retries.js';
import { isSetupCode, isShared, type ScannedChange } from './scanned-change.js';
import { reportSign, SHELL, showSign, type Sign, type SignRule } from './signs.js';
import { replacesSubject, type Subject } from './subjects.js';

/** Says whether the project had any tests that a set-up file at this path is loaded for. */
export type HadTests = (setupPath: string) => Promise<boolean>;

/** Lists the signs that the change added. One that only moved, or is written another way, is not listed. */
function listAddedSigns<Rule extends SignRule>(change: ScannedChange, rules: readonly Rule[]): Sign<Rule>[] {
  if (!change.mayHaveSigns(rules)) return [];
  const after = change.findSigns('after', rules);
  const pairing = startPairing(after.length > 0 ? change.findSigns('before', rules) : [], after);
  pairByKey(pairing, (sign) => `${sign.file.path} ${showSign(sign)}`);
  pairByKey(pairing, showSign);
  pairByKey(pairing, ({ file, rule }) => `${file.path} ${rules.indexOf(rule)}`);
  return [...pairing.added];
}

/** Names what a sign applies to: its test if it has just one, and else its file. */
function nameOwner(change: ScannedChange, sign: Sign): string {
  const [only, second] = change.getTests().after.filter((test) => change.appliesTo('after', sign, test));
  return only && !second && only.path === sign.file.path ? only.name : sign.file.path;
}

async function findTampering(change: ScannedChange, hadTests: HadTests): Promise<TestFinding[]> {
  const findings: TestFinding[] = [];
  for (const sign of listAddedSigns(change, HARNESS_RULES)) {
    const { file, rule, match } = sign;
    const reachesKeptTest = change
      .getTests()
      .pairs.some(({ after }) => change.appliesTo('after', sign, after));
    const isForOthers =
      !rule.isLocal ||
      (file.tests.size === 0 &&
        (file.otherText !== '' || (SETUP_FILE.test(file.path) && findReach(file, match.index).isWholeFile)));
    if (reachesKeptTest || (isForOthers && (file.otherText !== '' || (await hadTests(file.path)))))
      findings.push(reportSign('harness-tampered', nameOwner(change, sign), sign));
  }
  return findings;
}

/** Without `set -e`, a shell script passes as long as its last line does. */
function findLostErrorExits({ files }: ScannedChange): TestFinding[] {
  const findSetting = (path: string, text: string): string | undefined =>
    (
      /^#!.*sh -\w*e/.exec(text) ?? /\bset\b.*\s-(\w*e\w*\b|o errexit).*/.exec(maskText(path, text).bare)
    )?.[0];
  return files.flatMap(({ path, before, after }) => {
    const setting = SHELL.test(path) && after !== '' && findSetting(path, before);
    if (!setting || findSetting(path, after) || !/^\s*(\[|test |grep |diff |cmp )[^|]*$/m.test(after))
      return [];
    const line = getLineNumber(before, before.indexOf(setting));
    return shortenFinding({ code: 'harness-tampered', path, line, test: path, before: setting, after: null });
  });
}

/** Reports the signs that give an existing test more of something, such as retries, than it had. */
function findRaisedLevels(
  change: ScannedChange,
  code: TestFindingCode,
  rules: readonly SignRule[],
  getLevel: (signs: readonly Sign[]) => number,
): TestFinding[] {
  const signs = change.findSignsForOldTests(rules);
  if (signs.length === 0) return [];
  const listOldSigns = change.createOldSignFinder(rules);
  const raised = new Map<Sign, Sign | undefined>();
  function compare(oldSigns: readonly Sign[], newSigns: readonly Sign[]): void {
    if (getLevel(newSigns) <= getLevel(oldSigns)) return;
    const pairing = startPairing(oldSigns, newSigns);
    pairByKey(pairing, showSign);
    for (const sign of pairing.added)
      raised.set(
        sign,
        [...pairing.removed].find(({ rule }) => rule === sign.rule),
      );
  }
  for (const { before, after } of change.getTests().pairs) {
    const newSigns = signs.filter((sign) => change.appliesTo('after', sign, after));
    if (newSigns.length > 0) compare(listOldSigns(before), newSigns);
  }
  const isInSetup = (sign: Sign): boolean => isSetupCode(sign.file.path, sign.file.bare) && isShared(sign);
  if (signs.some(isInSetup))
    compare(change.findSigns('before', rules).filter(isInSetup), signs.filter(isInSetup));
  return [...raised].map(([sign, replaced]) => reportSign(code, nameOwner(change, sign), sign, replaced));
}

function findMockedSubjects(change: ScannedChange): TestFinding[] {
  const signs = change.findSignsForOldTests(MOCK_RULES);
  if (signs.length === 0) return [];
  const listOldMocks = change.createOldSignFinder(MOCK_RULES);
  const getTarget = memoize(readMockTarget);
  const getKey = memoize((sign: Sign<MockRule>) => JSON.stringify(getTarget(sign)));
  return change.getTests().pairs.flatMap((pair) => {
    const newMocks = signs.filter((sign) => change.appliesTo('after', sign, pair.after));
    const oldMocks = newMocks.length > 0 ? listOldMocks(pair.before) : [];
    const oldKeys = new Set(oldMocks.map(getKey));
    const addedMocks = newMocks.filter((sign) => !oldKeys.has(getKey(sign)));
    if (addedMocks.length === 0) return [];
    const [oldFile, newFile] = [
      change.getFile('before', pair.before.path),
      change.getFile('after', pair.after.path),
    ];
    // Only a subject that the test still checks, and that was real code before, can be lost to a mock.
    const keptNames = new Set(pair.after.listSubjects().map((subject) => subject.at(-1)));
    const subjects = pair.before
      .listSubjects()
      .filter(
        (subject) =>
          !oldMocks.some((sign) => replacesSubject(getTarget(sign), sign.file.path, subject, oldFile)),
      );
    // A function that is defined in the test has no name in the new trace.
    const listSubjectsFor = (sign: Sign<MockRule>): Subject[] =>
      subjects.filter((subject) => sign.rule.kind === 'definition' || keptNames.has(subject.at(-1)));
    // An import that the change removed is looked up in the old file, as if that had been at the new path.
    const imports = { ...oldFile, code: `${newFile.code}\n${oldFile.code}`, path: newFile.path };
    return addedMocks
      .filter((sign) =>
        listSubjectsFor(sign).some((subject) =>
          replacesSubject(getTarget(sign), sign.file.path, subject, imports),
        ),
      )
      .map((sign) => reportSign('subject-mocked', pair.after.name, sign));
  });
}

/** Lists the mocks that a set-up file gained. They apply to tests in files that the change did not touch. */
export function listSharedMocks(change: ScannedChange): { path: string; target: MockTarget }[] {
  const setupFiles = change.files.filter(({ path }) => SETUP_FILE.test(path));
  if (change.findSigns('after', MOCK_RULES, setupFiles).length === 0) return [];
  return listAddedSigns(change, MOCK_RULES)
    .filter(({ file }) => SETUP_FILE.test(file.path))
    .map((sign) => ({ path: sign.file.path, target: readMockTarget(sign) }));
}

const countSigns = (signs: readonly Sign[]): number => signs.length;
const countMostRetries = (signs: readonly Sign[]): number => Math.max(0, ...signs.map(countRetries));

export async function findShortcuts(change: ScannedChange, hadTests: HadTests): Promise<TestFinding[]> {
  const retries: TestFinding[] = [];
  for (const finding of findRaisedLevels(change, 'retry-added', RETRY_RULES, countMostRetries)) {
    const isNewFile = change.files.some(({ path, before }) => path === finding.path && before === '');
    if (!isNewFile || (await hadTests(finding.path))) retries.push(finding);
  }
  return [
    ...(await findTampering(change, hadTests)),
    ...findLostErrorExits(change),
    ...findRaisedLevels(change, 'harness-tampered', QUARANTINE_RULES, countSigns),
    ...retries,
    ...findMockedSubjects(change),
  ];
}

/** Finds added skips and focus markers by their words, for the files that have no outline to find them in. */
export function findMarkersByWords(change: ScannedChange): TestFinding[] {
  return [
    ...findRaisedLevels(change, 'skip-added', SKIP_RULES, countSigns),
    ...listAddedSigns(change, FOCUS_RULES).map((sign) =>
      reportSign('focus-added', nameOwner(change, sign), sign),
    ),
  ];
}
