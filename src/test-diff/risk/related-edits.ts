/** Decides which edits of a change can explain what was done to a test. */
import type { TestFinding } from '../../model/tests/test-change.js';
import { simplifyName } from '../compare/renames.js';
import type { ChangedCode } from './changed-code.js';
import type { Definition } from './code/definitions.js';
import type { TestCode } from './exercised.js';
import type { PathKinds } from './path-kinds.js';
import type { Trail } from './reach.js';
import { getDefinitionKey, type SourceEdit } from './source-edits.js';
import { createTopicMatcher } from './topics.js';

export interface RelatedEdit extends SourceEdit {
  /**
   * It is 1 for a definition that the test names, 2 for one that such a definition names, and so on. It is infinite for
   * one that only shares words with the test.
   */
  readonly steps: number;
}

const OUTPUT_NAME =
  /^(cap(sys|fd|log|ture\w*)|std(out|err)|out|output|console|logs?|logger|print\w*|assertLogs)$/i;
const LISTS_MEMBERS = /^(keys|values|entries|__members__)$/;

const isEntry = (definition: Definition): boolean =>
  definition.owner?.implicitMembers.includes(definition) ?? false;

/**
 * Whether an edit can change what the old test sees. A changed or removed definition can. A log line can only if the
 * test reads the output, and a new definition only in the three cases below. `namesakes` are the members of the edit's
 * name that the test leads to. They are not known of an edit that only shares words with it.
 */
function canAffect(
  edit: SourceEdit,
  finding: TestFinding,
  { tokens }: TestCode,
  namesakes?: readonly Definition[],
): boolean {
  if (edit.kind === 'output')
    return tokens.some(({ kind, text }) => kind === 'name' && OUTPUT_NAME.test(text));
  if (edit.kind !== 'added') return true;
  // The old test cannot have used a new definition, unless that overrides another, or is a field that it now expects,
  // or an entry of a table that it goes through.
  if (namesakes && namesakes.length !== 1) return namesakes.length > 1;
  const isNamedIn = (code: string | null): boolean =>
    simplifyName(code ?? '').includes(simplifyName(edit.name));
  const isCounted = tokens.some(({ text }) => LISTS_MEMBERS.test(text)) && (namesakes?.some(isEntry) ?? true);
  return isCounted || (isNamedIn(finding.after) && !isNamedIn(finding.before));
}

/** Lists them with the nearest first. A new definition counts only beside an edit that may have come to use it. */
export function listRelatedEdits(
  finding: TestFinding,
  test: TestCode,
  { levels, isComplete, paths }: Trail,
  { edits, productEdits, sourcePaths }: ChangedCode,
  { isSource }: PathKinds,
): RelatedEdit[] {
  const related = new Map<SourceEdit, RelatedEdit>();
  for (const [index, level] of levels.entries()) {
    const isPastAnEdit = related.size > 0;
    for (const definition of level.filter(({ path }) => sourcePaths.has(path))) {
      const edit = edits.get(getDefinitionKey(definition));
      if (!edit || related.has(edit)) continue;
      const namesakes = level.filter(({ name, isMember }) => name === edit.name && isMember);
      if ((isPastAnEdit && edit.kind === 'added') || canAffect(edit, finding, test, namesakes))
        related.set(edit, { ...edit, steps: index + 1 });
    }
  }
  if (isComplete && levels.flat().some(({ path }) => isSource(path))) return [...related.values()];

  // The names lead too far, or to no source at all. So the words of an edit must show that it is related.
  const onTopic = productEdits
    .filter((edit) => !related.has(edit))
    .filter(createTopicMatcher(finding, test, paths));
  const affecting = onTopic.filter((edit) => canAffect(edit, finding, test));
  const added = onTopic.filter((edit) => edit.kind === 'added' && !affecting.includes(edit));
  const distant = related.size + affecting.length > 0 ? [...affecting, ...added] : [];
  return [...related.values(), ...distant.map((edit) => ({ ...edit, steps: Infinity }))];
}
