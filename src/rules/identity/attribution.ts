/**
 * Attributes a commit or a pull request to a class of author, such as agent or bot, and names the mark that decided
 * it. A mark is a trace that a tool leaves, such as a co-author line. Work with no mark is `unattributed`, because
 * that does not prove that a person did it.
 */
import { memoize } from '../../base/memoize.js';
import { createCommitFinder, type Commit, type History } from '../../model/git/commit.js';
import {
  applyMailmap,
  oncePerPerson,
  type Mailmap,
  type MissingFile,
  type Person,
} from '../../model/git/mailmap.js';
import type { AgentNotes } from '../../model/git/note.js';
import type { ShortenMessage } from '../../model/git/packed-commit.js';
import type { Account, PullRequest } from '../../model/prs/pull-request.js';
import type { IdentitySettings } from '../../options/identity.js';
import { bareLogin, createDeclarationLookup, findLoginMark, type DeclaredClass } from './accounts.js';
import { UNNAMED } from './catalogue.js';
import { createMarkIndex, parseLoginFromAddress, type Mark, type MarkIndex } from './mark-index.js';
import {
  createBranchScanner,
  createLineScanner,
  createPullRequestScanner,
  findModelAndRunMarks,
  NAMES_MODEL,
  NAMES_RUN,
  NO_MARKS,
} from './marks.js';
import { findNoteMark, listNoteMarks } from './note-marks.js';
import { buildAlternation } from './search.js';

/** The classes of author. Work belongs to the first one that applies. */
export const CLASSES = ['agent', 'bot', 'shared', 'human', 'unattributed'] as const;

export type AuthorClass = (typeof CLASSES)[number];

/**
 * Records with the same account and the same marks share one attribution object, which saves memory on a large
 * export.
 */
export interface Attribution {
  readonly class: AuthorClass;
  /** The id of the mark, or the option, that decided the class. It is null for `unattributed`. */
  readonly mark: string | null;
  /** The tool that the mark belongs to, if the catalogue has it. */
  readonly tool: string | null;
  /** The names of the agents, sorted. It is empty unless the class is `agent`. */
  readonly agents: readonly string[];
  /**
   * Signs of an agent that are too weak to decide the class, such as a branch name. It is empty if the class is
   * `agent`.
   */
  readonly hints: readonly Mark[];
  /** Whether the text names the model, and the run or session. Both are false unless the class is `agent`. */
  readonly namesModel: boolean;
  readonly namesRun: boolean;
  /** The author's login or address. It is null for a deleted account. */
  readonly account: string | null;
  /** Whether the export has no authors. A class other than `agent` then only means that the text bears no mark. */
  readonly isAuthorUnknown: boolean;
  /** For a commit, its author as the mailmap corrects it. */
  readonly author: Person | undefined;
}

/** What is known of an account before any text is read. */
interface AccountFacts extends Pick<Attribution, 'account' | 'isAuthorUnknown' | 'author'> {
  readonly marks: readonly Mark[];
  readonly isApp: boolean;
  readonly declared: DeclaredClass | undefined;
}

/** Attributes one account's work, given the ids of the marks in its text. */
type Attribute = (ids: readonly string[]) => Attribution;

/** These bots quote other projects' release notes in their pull requests, so marks in their text are ignored. */
const QUOTING_BOTS = new Set(['dependabot', 'renovate']);

const MERGED_BRANCH =
  /^Merge (?:pull request #\d+ from [^/\s]+\/|branch '|remote-tracking branch '[^/\s]+\/)([^\s']+)/;

/** Decides the class from the facts about the account, and the ids of the marks that were found in the text. */
function decideClass(facts: AccountFacts, ids: readonly string[], index: MarkIndex): Attribution {
  const marks = [
    ...facts.marks,
    ...[...new Set(ids)].sort().flatMap((id) => index.get(id) ?? findNoteMark(id) ?? []),
  ];
  const agentMarks = marks.filter(({ kind }) => kind === 'agent');
  const named = agentMarks.filter(({ tool }) => tool !== UNNAMED);
  const agents = named.length > 0 ? named : agentMarks;
  const isAgent = agents.length > 0;
  // A bot or an AI reviewer decides the class only if it is the author. As a co-author it merely made a suggestion.
  const mark = agents[0] ?? facts.marks.find(({ kind }) => kind !== 'hint');
  const { isApp, declared } = facts;
  return {
    class: isAgent ? 'agent' : mark || isApp ? 'bot' : (declared ?? 'unattributed'),
    mark: mark?.id ?? (isApp ? 'form:bot-account' : declared ? `config:${declared}_accounts` : null),
    tool: mark?.tool ?? null,
    agents: [...new Set(agents.map(({ tool }) => tool))].sort(),
    hints: isAgent ? [] : marks.filter(({ kind }) => kind === 'hint'),
    namesModel: isAgent && ids.includes(NAMES_MODEL),
    namesRun: isAgent && ids.includes(NAMES_RUN),
    account: facts.account,
    isAuthorUnknown: facts.isAuthorUnknown,
    author: facts.author,
  };
}

/** Each result is remembered, since most of an account's work has the same marks, or none. */
function createAccountAttributor(facts: AccountFacts, index: MarkIndex): Attribute {
  const getKey = (ids: readonly string[]): string => (ids.length === 0 ? '' : ids.join('\n'));
  return memoize((ids) => decideClass(facts, ids, index), getKey);
}

/** Attributes a record. If it is an agent's, its text is then also searched for the names of the model and the run. */
function attributeWithFacts(attribute: Attribute, ids: readonly string[], text?: string | null): Attribution {
  const attribution = attribute(ids);
  const facts = text && attribution.class === 'agent' ? findModelAndRunMarks(text) : [];
  return facts.length > 0 ? attribute([...ids, ...facts]) : attribution;
}

/** Returns a function that finds the ids of the marks in a commit's message. They may repeat, and are in no order. */
function createMessageScanner(index: MarkIndex): (message: string) => readonly string[] {
  const scanLines = createLineScanner(index);
  const subjects = index.of('subject');
  const anySubject = buildAlternation(
    subjects.map(({ literal }) => literal),
    'iy',
  );
  return (message) => {
    anySubject.lastIndex = 0;
    if (!anySubject.test(message)) return scanLines(message);
    const inSubject = subjects.filter(
      ({ literal }) => message.slice(0, literal.length).toLowerCase() === literal,
    );
    return [...scanLines(message), ...inSubject.map(({ id }) => id)];
  };
}

/** Returns a function that finds the marks in the name of the branch that a merge's message names. */
function createMergedBranchScanner(index: MarkIndex): (message: string) => readonly string[] {
  const scanBranch = createBranchScanner(index);
  return (message) => {
    const branch = MERGED_BRANCH.exec(message)?.[1];
    return branch === undefined ? NO_MARKS : scanBranch(branch);
  };
}

/** It is given the name and address as the commit has them, so that a mailmap cannot hide an agent. */
function findAuthorMarks(name: string, email: string, index: MarkIndex): Mark[] {
  const suffixes = index.of('author').filter(({ literal }) => name.toLowerCase().endsWith(literal));
  return [...index.findByAddress(email), ...suffixes];
}

function findCommitterMarks(name: string, email: string, index: MarkIndex): string[] {
  const isMatch = ({ literal }: Mark): boolean =>
    email.toLowerCase() === literal || name.toLowerCase().endsWith(literal);
  return index.of('committer').flatMap((mark) => (isMatch(mark) ? mark.id : []));
}

/**
 * Returns a function that keeps the first line of a message, and those that matter to its commit's attribution under
 * any version of the catalogue. It returns undefined if the commit bears no mark at all.
 */
export function createMarkedLineFilter(catalogue: IdentitySettings['catalogue']): ShortenMessage {
  const index = createMarkIndex({ catalogue });
  const [scanMessage, scanLines] = [createMessageScanner(index), createLineScanner(index)];
  const scanMergedBranch = createMergedBranchScanner(index);
  const isMarkedAuthor = memoize(({ name, email }: Person) => findAuthorMarks(name, email, index).length > 0);
  const isMarkedCommitter = memoize(
    ({ name, email }: Person) => findCommitterMarks(name, email, index).length > 0,
  );
  const isKept = (line: string, at: number): boolean =>
    at === 0 || scanLines(line).length > 0 || findModelAndRunMarks(`\n${line}`).length > 0;
  return (message, author, committer) => {
    const hasMark =
      isMarkedAuthor(author) ||
      isMarkedCommitter(committer) ||
      scanMessage(message).length > 0 ||
      scanMergedBranch(message).length > 0;
    return hasMark ? message.split('\n').filter(isKept).join('\n') : undefined;
  };
}

/** Returns a function that attributes a commit. Create it once and reuse it. `mailmap` and `notes` are those of the snapshot. */
export function createCommitAttributor(
  settings: IdentitySettings,
  mailmap?: Mailmap | MissingFile,
  notes?: AgentNotes,
): (commit: Commit) => Attribution {
  const [index, findDeclaredClass] = [createMarkIndex(settings), createDeclarationLookup(settings)];
  const [scanMessage, scanMergedBranch] = [createMessageScanner(index), createMergedBranchScanner(index)];
  const getAuthorAttributor = oncePerPerson((name, email) => {
    const author = applyMailmap(mailmap, { name, email });
    const [writtenLogin, login] = [parseLoginFromAddress(email), parseLoginFromAddress(author.email)];
    const accountFacts = {
      account: login ?? (author.email.toLowerCase() || null),
      marks: findAuthorMarks(name, email, index),
      isApp: name.endsWith('[bot]') || email.includes('[bot]@'),
      declared: findDeclaredClass(email, author.email, writtenLogin, login, name, author.name),
      isAuthorUnknown: false,
      author,
    };
    return createAccountAttributor(accountFacts, index);
  });

  const getCommitterMarks = oncePerPerson((name, email) => findCommitterMarks(name, email, index));
  return (commit) => {
    const attribute = getAuthorAttributor(commit.authorName, commit.authorEmail);
    if (commit.isPlain && !notes) return attribute(NO_MARKS);
    const { id, committerName, committerEmail, message, parents } = commit;
    let ids = scanMessage(message);
    const committerMarks = getCommitterMarks(committerName, committerEmail);
    if (committerMarks.length > 0) ids = ids.concat(committerMarks);
    const note = notes?.get(id);
    if (note) ids = ids.concat(listNoteMarks(note));
    if (parents.length > 1) ids = ids.concat(scanMergedBranch(message));
    return attributeWithFacts(attribute, ids, message);
  };
}

/**
 * Returns a function that attributes a pull request. Create it once and reuse it. If the history is given, a mark in
 * the commit that a squash or a rebase left counts too. A mark in a merge commit does not, because that commit is the
 * work of whoever merged.
 */
export function createPullRequestAttributor(
  settings: IdentitySettings,
  history?: History,
  notes?: AgentNotes,
): (pr: Pick<PullRequest, 'author' | 'body' | 'headBranch' | 'marks' | 'mergeCommit'>) => Attribution {
  const [index, findDeclaredClass] = [createMarkIndex(settings), createDeclarationLookup(settings)];
  const scan = createPullRequestScanner(index);
  const [scanMessage, findCommit] = [createMessageScanner(index), history && createCommitFinder(history)];

  function createAuthorAttributor(author: Account | null | undefined): Attribute {
    const mark = author && findLoginMark(author, index);
    const accountFacts = {
      account: author?.login.toLowerCase() ?? null,
      marks: mark ? [mark] : [],
      isApp: author?.isBot ?? false,
      declared: findDeclaredClass(author?.login),
      isAuthorUnknown: author === undefined,
      author: undefined,
    };
    const attribute = createAccountAttributor(accountFacts, index);
    return QUOTING_BOTS.has(bareLogin(author?.login ?? '')) ? () => attribute([]) : attribute;
  }

  const getAttributor = memoize(createAuthorAttributor, (author) => author && author.login);
  return (pr) => {
    const attribute = getAttributor(pr.author);
    const squash = findCommit?.(pr.mergeCommit);
    if (squash?.parents.length !== 1) return attributeWithFacts(attribute, scan(pr), pr.body);
    const { authorName, authorEmail, message } = squash;
    const authorMarks = findAuthorMarks(authorName, authorEmail, index).map(({ id }) => id);
    const isAgentMark = (id: string): boolean => index.get(id)?.kind === 'agent';
    const commitMarks = [...authorMarks, ...scanMessage(message)].filter(isAgentMark);
    const note = notes?.get(squash.id);
    if (note) commitMarks.push(...listNoteMarks(note));
    return attributeWithFacts(attribute, [...scan(pr), ...commitMarks], `${pr.body ?? ''}\n${message}`);
  };
}

/**
 * Returns whether the class is unknown because the export has no authors. An agent's mark in the text decides the
 * class whoever the author is. Without such a mark, the unknown author could still be an agent.
 */
export const hasUnknownClass = (attribution: Attribution): boolean =>
  attribution.isAuthorUnknown && attribution.class !== 'agent';
