/** What a report says of itself, against what its recomputation says. */
import { ANALYZERS } from '../../analyzers/table.js';
import { reportOn, type Evidence } from '../../audit.js';
import { RecountError } from '../../model/errors.js';
import type { Remark, Report, Subject } from '../../model/report.js';
import type { VerdictFinding } from '../../model/verdict.js';
import { auditOptions, sourceOptions, type AuditSettings } from '../../options/audit.js';
import { surplus } from '../surplus.js';
import {
  absentFrom,
  analyzersIn,
  changedFields,
  resultDifferences,
  textOf,
  type Difference,
} from './differences.js';

export function subjectDiffers(field: string, how: string): VerdictFinding {
  return { code: 'subject-differs', message: `${field}: ${how}.`, field };
}

export function subjectDifferences(held: Report, fresh: Report): VerdictFinding[] {
  // These may rightly differ between releases, and each has its own rule.
  const fixed = (subject: Subject): object => ({
    ...subject,
    options: 0,
    methods: 0,
    not_measured: 0,
    inputs: 0,
    remarks: 0,
  });
  const { options, methods, inputs } = held.subject;
  return [
    ...changedFields(fixed(held.subject), fixed(fresh.subject)).map(([field, a, b]) =>
      subjectDiffers(`subject.${field}`, `it is ${a} in the report, and ${b} recomputed`),
    ),
    ...Object.keys(options)
      .filter((key) => key in sourceOptions)
      .map((key) => subjectDiffers(`subject.options.${key}`, 'no report records this option')),
    ...surplus(inputs, fresh.subject.inputs, textOf).map(({ path }) =>
      subjectDiffers('subject.inputs', `the report lists ${path}, which did not reach the figures`),
    ),
    ...[...analyzersIn(held)].flatMap((id) => {
      if (!Object.hasOwn(methods, id))
        return subjectDiffers(`subject.methods.${id}`, 'the report holds its results, but names no method');
      const isIdle = Object.hasOwn(ANALYZERS, id) && !Object.hasOwn(fresh.subject.methods, id);
      return isIdle
        ? subjectDiffers(`subject.methods.${id}`, 'this analyzer does not run on what the report pins')
        : [];
    }),
  ];
}

/** An analyzer whose method is not today's. Its figures are compared all the same. */
export function methodChanges({ methods }: Subject): VerdictFinding[] {
  const known = new Map(Object.entries(ANALYZERS));
  return Object.entries(methods).flatMap(([analyzer, version]): VerdictFinding[] => {
    const now = known.get(analyzer);
    if (version === now?.version) return [];
    if (!now || !Number.isInteger(version) || version < 1 || version > now.version) {
      const message = `This release has no version ${version} of the method ${analyzer}. A newer recount made the report, or it was edited.`;
      return [{ code: 'method-unknown', level: 'warning', message, analyzer }];
    }
    const reasons = Object.entries(now.corrections ?? {}).flatMap(([to, why]) =>
      Number(to) > version ? `Version ${to}: ${why}` : [],
    );
    const message = [
      `The method ${analyzer} was corrected, from version ${version} to ${now.version}.`,
      ...reasons,
    ];
    return [{ code: 'method-corrected', level: 'warning', message: message.join(' '), analyzer }];
  });
}

/**
 * Another release may word its remarks otherwise, or have others, and a folder draws some for files that were passed
 * over and so are not pinned. Then only a missing warning is named; without either, any difference is an edit.
 */
export function remarkDifferences(held: Report, fresh: Report): VerdictFinding[] {
  const [ours, theirs] = [held.subject.remarks, fresh.subject.remarks];
  const isSameRelease = held.tool.version === fresh.tool.version && absentFrom(held, fresh).length === 0;
  const isExact = isSameRelease && held.subject.inputs.every(({ folder }) => folder === undefined);
  const codes = new Set(ours.map(({ code, level }) => `${level} ${code}`));
  const lacking = isExact
    ? surplus(theirs, ours, textOf)
    : theirs.filter(({ code, level }) => level === 'warning' && !codes.has(`${level} ${code}`));
  const differs =
    (how: string) =>
    (remark: Remark): VerdictFinding => ({
      code: 'remark-differs',
      level: isSameRelease ? 'error' : 'warning',
      message: `The report ${how} the ${remark.level} ${remark.code}: ${remark.message}`,
      path: remark.path,
    });
  return [
    ...lacking.map(differs('lacks')),
    ...(isExact ? surplus(ours, theirs, textOf) : []).map(differs('has, though it was not recomputed,')),
  ];
}

/**
 * Names an option that was edited, where putting it back to its default gives exactly the report's figures.
 * Failing that, it names the options that the differing figures rest on.
 */
export function editedOptions(
  held: Report,
  differences: readonly Difference[],
  evidence: Evidence,
  settings: AuditSettings,
): VerdictFinding[] {
  if (differences.length === 0) return [];
  const defaults = new Map(Object.entries(auditOptions.parse({})));
  const isExplainedBy = (changes: object): boolean => {
    try {
      return resultDifferences(held, reportOn(evidence, { ...settings, ...changes })).length === 0;
    } catch (error) {
      if (error instanceof RecountError) return false;
      throw error;
    }
  };
  const { options, cutoff, since, tz } = held.subject;
  const stated = Object.entries({ ...options, cutoff, since, tz });
  const edited = stated.flatMap(([option, value]) => {
    const usual = defaults.get(option);
    if (textOf(value) === textOf(usual ?? null) || !isExplainedBy({ [option]: usual })) return [];
    const other = usual === undefined ? 'without it' : `with ${textOf(usual)}`;
    const message = `The report says that ${option} is ${textOf(value)}, but its figures are those ${other}.`;
    return [{ code: 'option-differs', message, option }];
  });
  if (edited.length > 0) return edited;
  const owners = new Set(differences.map(({ analyzer }) => analyzer));
  const optionsOf = (isOwner: boolean): string[] =>
    Object.entries(ANALYZERS).flatMap(([id, analyzer]) =>
      owners.has(id) === isOwner ? analyzer.options : [],
    );
  const [theirs, others] = [optionsOf(true), [...optionsOf(false), 'title']];
  const suspects = stated.filter(
    ([key, value]) => value !== null && (theirs.includes(key) || !others.includes(key)),
  );
  const listed = suspects.map(([option, value]) => `${option} ${textOf(value)}`).join(', ');
  const message = `Either the results were edited, or one of the options that they rest on: ${listed}.`;
  return [{ code: 'options-in-doubt', level: 'note', message, options: suspects.map(([option]) => option) }];
}

/** Their records name commits by id, and one that never landed is not beneath the snapshot, so nothing pins it. */
const LOOK_UP_COMMITS = new Set(['stall', 'done', 'runs', 'loop']);

/** An honest report can differ in a clone with other branches, and its reader should not conclude that it was edited. */
export function doubtsOnClone(
  { commit, inputs }: Subject,
  differences: readonly Difference[],
): VerdictFinding[] {
  const mayBeTheClone =
    commit !== null &&
    inputs.length > 0 &&
    differences.length > 0 &&
    differences.every(({ analyzer }) => LOOK_UP_COMMITS.has(analyzer ?? ''));
  const message =
    'Or this clone is the cause: the records may name commits that never landed, which it lacks or has gained since. Try a full copy of the audited repository.';
  return mayBeTheClone ? [{ code: 'clone-in-doubt', level: 'note', message }] : [];
}
