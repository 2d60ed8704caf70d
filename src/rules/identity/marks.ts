/**
 * Finds marks in commit messages, pull-request bodies and branch names. Whether one mark is found never depends on
 * the rest of the catalogue. So the ids that `redact` stores in place of a text give the same result as that text,
 * under any version of the catalogue up to the one that it used.
 */
import type { PullRequest } from '../../model/prs/pull-request.js';
import type { IdentitySettings } from '../../options/identity.js';
import { createMarkIndex, type MarkIndex } from './mark-index.js';
import { buildAlternation, createSubstringTest } from './search.js';

/** These two ids are not in the catalogue. They record that a text names the model, or the run, behind the work. */
export const NAMES_MODEL = 'fact:model';
export const NAMES_RUN = 'fact:run';

const MODEL = String.raw`\b(?:(?:opus|sonnet|haiku|claude|gpt|gemini|glm|qwen|grok)[ -]?\d|deepseek|o[134]-(?:mini|pro))`;
const CREDITS_MODEL = new RegExp(
  String.raw`(?:(?:co-authored|assisted|generated)-by:|generated with)[^\n<]{0,80}?(?:${MODEL}|aider \(\w)`,
  'i',
);
const MODEL_LINE = /\n[ \t]*(?:AI-|Agent-|LLM-)?Model: *\S/;
const RUN =
  /^[ \t]*(?:amp-thread-id|agent-logs-url|claude-session|(?:[a-z]{1,20}-)?(?:run|session)-id): *\S|(?:chatgpt\.com\/codex\/tasks\/|app\.devin\.ai\/sessions\/|claude\.ai\/code\/session_|jules\.google\.com\/task\/)\w/im;

/**
 * What may precede a mark on its line: indents, bullets and emoji. A quotation, a heading or a checkbox does not
 * count.
 */
const DECORATION = /^[^\p{L}\p{N}>"'`[#]*/u;
const CO_AUTHOR = /co-authored-by ?:[^<>]{0,200}<([^<>]{1,200})>/g;
const ASSISTED = /^(?:assisted|generated)-by ?: *(\S.*)/s;
/** What may follow a tool's name, such as a version. This keeps a person called Claude Martin from matching. */
const AFTER_TOOL =
  /^(?:$|[:/,]| ?[(<[\d]|[ -](?:v?\d|(?:code|cli|agent|ai|opus|sonnet|haiku|pro|flash|gpt|with|via|using)\b))/;
const IS_MODEL = new RegExp(String.raw`${MODEL}|^(?:chatgpt|llm|ai)(?:$|[:,]| \()`);
/**
 * The Linux kernel's form, as in `Assisted-by: LLM coccinelle sparse`. With an address, it would be a person's name.
 */
const LLM_AND_TOOLS = /^llm\s[^@]*$/;
const CLAUDE_SESSION_LINK = /^https:\/\/claude\.ai\/code\/session_\S+$/;
const AI_ASSISTED = /^ai-assisted ?: *(?!no\b|none\b|false\b|n\/a)\w/;

const TASK_NUMBER = /-\d{17,20}$/;

export const NO_MARKS: readonly string[] = [];

/** Returns `NAMES_MODEL`, `NAMES_RUN`, both or neither, according to what the text names. */
export function findModelAndRunMarks(text: string): string[] {
  const hasModel = CREDITS_MODEL.test(text) || MODEL_LINE.test(text);
  return [...(hasModel ? [NAMES_MODEL] : []), ...(RUN.test(text) ? [NAMES_RUN] : [])];
}

/** Finds the marks in the value of an `Assisted-by:` or `Generated-by:` line. */
function findAssistantMarks(value: string, index: MarkIndex): string[] {
  const address = /<([^<>@]+@[^<>]+)>/.exec(value)?.[1];
  const named =
    address === undefined
      ? index
          .of('assistant')
          .filter(
            (mark) => value.startsWith(mark.literal) && AFTER_TOOL.test(value.slice(mark.literal.length)),
          )
      : index.findByAddress(address);
  return [
    ...named.map(({ id }) => id),
    IS_MODEL.test(value) ? 'form:assisted-by-a-model' : 'form:assisted-by',
    ...(LLM_AND_TOOLS.test(value) ? ['form:assisted-by-llm-and-tools'] : []),
  ];
}

function findMarksOnLine(rawLine: string, index: MarkIndex): string[] {
  const line = rawLine.replace(DECORATION, '').trimEnd();
  const ids: string[] = [];
  for (const { 0: credit, 1: address = '', index: at } of line.matchAll(CO_AUTHOR)) {
    // In the middle of a line, it is only a mention. At the end of a line, it is a trailer that lost its line break.
    const isCredit =
      line.startsWith('co-authored-by') ||
      (at + credit.length === line.length && !rawLine.trimStart().startsWith('>'));
    if (isCredit) ids.push(...index.findByAddress(address.trim()).map(({ id }) => id));
  }
  for (const { id, literal } of index.of('line')) if (line.startsWith(literal)) ids.push(id);
  const assistant = ASSISTED.exec(line)?.[1];
  if (assistant !== undefined) ids.push(...findAssistantMarks(assistant, index));
  if (AI_ASSISTED.test(line)) ids.push('form:ai-assisted');
  if (CLAUDE_SESSION_LINK.test(line)) ids.push('form:claude-session-link');
  return ids;
}

/** Lists texts of which every line with a mark contains at least one. */
function listLineKeywords(index: MarkIndex): string[] {
  const keys = ['co-authored-by', 'assisted-by', 'generated-by', 'ai-assisted', 'claude.ai/code/session_'];
  return [...keys, ...index.of('line').map(({ literal }) => literal)];
}

/**
 * Returns a function that finds the marks on every line of a text, and not only in git's trailers. Most texts have no
 * mark, so it first searches for the keywords, and looks closely only at the lines that have one.
 */
export function createLineScanner(index: MarkIndex): (text: string) => readonly string[] {
  const candidate = buildAlternation(listLineKeywords(index), 'gi');
  const mayHoldMark = createSubstringTest(listLineKeywords(index));
  return (text) => {
    if (!mayHoldMark(text)) return NO_MARKS;
    candidate.lastIndex = 0;
    let ids = NO_MARKS;
    while (candidate.test(text)) {
      const start = text.lastIndexOf('\n', candidate.lastIndex - 1) + 1;
      const end = text.indexOf('\n', candidate.lastIndex);
      candidate.lastIndex = end < 0 ? text.length : end;
      // A shell that did not expand `\n` leaves those two characters between the lines.
      const lines = text.slice(start, candidate.lastIndex).toLowerCase().split('\\n');
      ids = [...new Set([...ids, ...lines.flatMap((line) => findMarksOnLine(line, index))])];
    }
    return ids;
  };
}

/** Returns a function that finds the marks in the name of a branch. */
export function createBranchScanner(index: MarkIndex): (branch: string) => readonly string[] {
  const prefixes = index.of('branch');
  const anyPrefix = buildAlternation(
    prefixes.map(({ literal }) => literal),
    'i',
  );
  return (branch) => {
    if (!anyPrefix.test(branch) && !TASK_NUMBER.test(branch)) return NO_MARKS;
    const name = branch.toLowerCase();
    const ids = prefixes.filter(({ literal }) => name.startsWith(literal)).map(({ id }) => id);
    return TASK_NUMBER.test(branch) ? [...ids, 'form:branch-ending-in-task-number'] : ids;
  };
}

type PullRequestTexts = Pick<PullRequest, 'body' | 'headBranch'> & Partial<Pick<PullRequest, 'marks'>>;

/** Returns a function that finds the ids of the marks in a pull request. They may repeat, and are in no order. */
export function createPullRequestScanner(index: MarkIndex): (pr: PullRequestTexts) => readonly string[] {
  const [scanLines, scanBranch] = [createLineScanner(index), createBranchScanner(index)];
  const bodies = index
    .of('body')
    .map(({ id, literal }) => ({ id, pattern: buildAlternation([literal], 'i') }));
  const mayHoldMark = createSubstringTest([
    ...listLineKeywords(index),
    ...index.of('body').map(({ literal }) => literal),
  ]);
  return ({ body, headBranch, marks = NO_MARKS }) => {
    const branchMarks = headBranch ? scanBranch(headBranch) : NO_MARKS;
    if (!body || !mayHoldMark(body)) return branchMarks.length === 0 ? marks : [...marks, ...branchMarks];
    const bodyMarks = bodies.filter(({ pattern }) => pattern.test(body)).map(({ id }) => id);
    return [...marks, ...branchMarks, ...scanLines(body), ...bodyMarks];
  };
}

const scanners = new WeakMap<object, (pr: PullRequestTexts) => readonly string[]>();

/**
 * Returns the sorted ids of the marks in a pull request's body and head branch, and of those that it already carries.
 * `redact` stores them in place of the text. An id contains only text from the catalogue, never from the pull
 * request. Pass the user's `catalogue` to find its marks too.
 */
export function findPullRequestMarks(
  pr: PullRequestTexts,
  catalogue?: IdentitySettings['catalogue'],
): readonly string[] {
  const scan =
    scanners.get(catalogue ?? NO_MARKS) ?? createPullRequestScanner(createMarkIndex({ catalogue }));
  scanners.set(catalogue ?? NO_MARKS, scan);
  return [...new Set([...scan(pr), ...findModelAndRunMarks(pr.body ?? '')])].sort();
}
