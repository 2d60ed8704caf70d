import { dirname } from 'node:path';
import { reportOn, settingsOf } from '../../audit.js';
import { windowOf } from '../../cutoff/boundary.js';
import { readReport, reportFile } from '../../inputs/report.js';
import { invalid, RecountError, refused } from '../../model/errors.js';
import { counted } from '../../model/readable.js';
import type { Report } from '../../model/report.js';
import type { OnProgress } from '../../model/snapshot.js';
import type { Verdict, VerdictFinding } from '../../model/verdict.js';
import { parseOptions } from '../../options/parse.js';
import { verifyOptions, type VerifyOptions } from '../../options/verify.js';
import { brokenDigests } from '../intact.js';
import { isMerged } from '../merge/merged.js';
import { MERGE_CHECK, mergeDifferences } from '../merge/verify.js';
import { optionsNaming, pinnedFacts } from '../pinned.js';
import { absentFrom, resultDifferences } from './differences.js';
import { optionsOf, readAgain, readsRepository, rootOf } from './sources.js';
import {
  doubtsOnClone,
  editedOptions,
  methodChanges,
  remarkDifferences,
  subjectDifferences,
  subjectDiffers,
} from './subject.js';

type Judgement = Pick<Verdict, 'outcome' | 'decision' | 'summary' | 'findings' | 'notes'>;

const NO_KEY =
  'A digest has no key: whoever edits a report can compute a new one. Compare it with one published apart from the report.';
const ONLY_FOLLOWS =
  'This shows that the figures follow from the pinned sources, not that those are the right ones, complete or true. Check the commit, cutoff and hashes against the publication.';

function signsOfEditing(report: Report): VerdictFinding[] {
  const broken = brokenDigests(report);
  const what = broken.includes('results_digest')
    ? 'metrics, tables or findings'
    : 'subject (its commit, window, options or inputs)';
  const message = `The report does not match its ${broken.join(' or its ')}: the digest, or its ${what}, changed after it was made.`;
  const outside = Object.keys(report).filter((field) => !Object.hasOwn(reportFile.shape, field));
  return [
    ...(broken.length > 0 ? [{ code: 'digest-mismatch', message }] : []),
    ...outside.map((field) => ({
      code: 'unknown-field',
      message: `No digest covers the field ${field}.`,
      field,
    })),
  ];
}

function digestOnly(edits: readonly VerdictFinding[]): Judgement {
  return edits.length > 0
    ? { outcome: 'fail', decision: 'edited', summary: 'The report is not intact.', findings: edits }
    : {
        outcome: 'pass',
        decision: 'intact',
        summary:
          'The report matches its own digests. Nothing was recomputed, so this does not show that any figure is right.',
        findings: [],
        notes: [NO_KEY],
      };
}

function invalidSubject({ subject }: Report): VerdictFinding | undefined {
  try {
    windowOf(settingsOf(optionsOf(subject)));
    return undefined;
  } catch (error) {
    if (!(error instanceof RecountError)) throw error;
    return subjectDiffers('subject', `${error.message}. A newer recount made the report, or it was edited`);
  }
}

async function recomputed(
  report: Report,
  options: VerifyOptions,
  onProgress?: OnProgress,
): Promise<VerdictFinding[]> {
  const { subject } = report;
  if (isMerged(report)) return mergeDifferences(report, options);
  const unusable = invalidSubject(report);
  if (unusable) return [unusable];
  const root = await rootOf(
    subject.inputs,
    options.root === undefined ? ['.', dirname(options.report)] : [options.root],
  );
  const repo = readsRepository(subject) ? (options.repo ?? '.') : undefined;
  const engine = options.cross_check ? 'git' : options.engine;
  const settings = {
    ...settingsOf({ ...optionsOf(subject), root, repo, engine }),
    ...optionsNaming(subject.inputs, root),
  };
  const evidence = await readAgain(subject, settings, onProgress);
  const fresh = reportOn(evidence, settings);
  if (options.cross_check && repo !== undefined) {
    const second = reportOn(
      await readAgain(subject, { ...settings, engine: 'isomorphic' }, onProgress),
      settings,
    );
    if (second.digest !== fresh.digest) {
      throw refused({
        code: 'engines-disagree',
        message: `git and isomorphic-git give different reports: ${fresh.digest} and ${second.digest}`,
        remedy: 'Run git fsck, and try a fresh clone. If they still differ, report it as a bug in recount.',
      });
    }
  }

  const methods = methodChanges(subject);
  const changed = new Set(methods.map(({ analyzer }) => analyzer));
  const differences = resultDifferences(report, fresh);
  const absent = absentFrom(report, fresh);
  const message = `Not in the report, and so not compared: ${absent.join(', ')}. An earlier release made it, or they were removed.`;
  return [
    ...subjectDifferences(report, fresh),
    ...editedOptions(report, differences, evidence, settings),
    ...doubtsOnClone(subject, differences),
    ...methods,
    ...differences.map((one): VerdictFinding =>
      changed.has(one.analyzer) ? { ...one, level: 'warning' } : one,
    ),
    ...remarkDifferences(report, fresh),
    ...(absent.length > 0 ? [{ code: 'not-in-report', level: 'warning' as const, message, absent }] : []),
  ];
}

/** The warnings that leave every figure of the report recomputed and equal. */
const QUALIFICATIONS = new Set(['not-in-report', 'remark-differs', 'method-corrected']);

function judged({ metrics, tables, findings: held }: Report, findings: readonly VerdictFinding[]): Judgement {
  const errors = findings.filter(({ level = 'error' }) => level === 'error').length;
  if (errors > 0) {
    const summary = `The report does not follow from what it pins: ${counted(errors, 'difference')}.`;
    return { outcome: 'fail', decision: 'differs', summary, findings };
  }
  const [metricCount, tableCount] = [Object.keys(metrics).length, Object.keys(tables).length];
  if (metricCount + tableCount === 0)
    return {
      outcome: 'unknown',
      decision: 'empty',
      summary: 'The report holds no figure to verify.',
      findings,
    };
  if (findings.some(({ code, level }) => level === 'warning' && !QUALIFICATIONS.has(code))) {
    const summary = "The report names another method than this release's, so its figures are not confirmed.";
    const notes = [
      'Verify it with the release that made it, or audit again and publish the corrected figures.',
    ];
    return { outcome: 'unknown', decision: 'other-method', summary, findings, notes };
  }
  const same = `Recomputed from the pinned sources, and the same: ${counted(metricCount, 'metric')}, ${counted(tableCount, 'table')} and ${counted(held.length, 'finding')}.`;
  const isWhole = findings.length === 0;
  return {
    outcome: 'pass',
    decision: isWhole ? 'reproduced' : 'reproduced-as-held',
    summary: isWhole ? same : `${same} It is not all that this release would report: see the warnings.`,
    findings,
    notes: [ONLY_FOLLOWS],
  };
}

function checkMade(report: Report, { digest_only, cross_check }: VerifyOptions): string {
  if (digest_only) return 'the digests alone';
  if (isMerged(report)) return MERGE_CHECK;
  const engines = readsRepository(report.subject)
    ? ', by both git engines'
    : '; no repository to cross-check';
  return `digests, input hashes and recomputation${cross_check ? engines : ''}`;
}

/** Recomputes a stored report from the commit and the files that it pins, and lists each difference. */
export async function verify(given: VerifyOptions, onProgress?: OnProgress): Promise<Verdict> {
  const options = parseOptions(verifyOptions, given);
  if (options.cross_check && (options.digest_only || options.engine)) {
    throw invalid({
      code: 'conflicting-options',
      message: `cross_check and ${options.digest_only ? 'digest_only' : 'engine'} cannot both be given`,
      remedy: 'Leave one out: --cross-check recomputes the report with both engines.',
    });
  }
  const report = await readReport(options.report);
  const edits = signsOfEditing(report);
  // An edited report has failed already, whatever else is wrong with its sources.
  const unread = (error: unknown): VerdictFinding[] => {
    if (edits.length === 0 || !(error instanceof RecountError)) throw error;
    return [{ code: 'not-recomputed', level: 'note', message: error.message, path: error.place?.path }];
  };
  const judgement = options.digest_only
    ? digestOnly(edits)
    : judged(report, [...edits, ...(await recomputed(report, options, onProgress).catch(unread))]);
  return {
    schema: 'recount.verdict/1',
    check: `verify${options.digest_only ? ' --digest-only' : ''}${options.cross_check ? ' --cross-check' : ''}`,
    ...judgement,
    facts: { Checked: checkMade(report, options), ...pinnedFacts(report) },
  };
}
