/**
 * Reads what a commit message says that it reverts. This is the only file that knows how git, GitHub and GitLab word
 * that.
 */
import { getFirstLine, type Commit } from '../../model/git/commit.js';

/** The ways in which a revert's message can name what it reverts. */
export interface RevertMessage {
  /** Commit ids in lower case. They may be abbreviated. */
  readonly ids: readonly string[];
  /** For a reverted merge, the parent whose side was kept. */
  readonly mainline: string | undefined;
  /** Pull requests as `#7`, and merge requests as `!7`. */
  readonly requests: readonly string[];
  /** The text that a subject such as `Revert "..."` quotes: a commit's subject, or a pull request's title. */
  readonly title: string | undefined;
}

/** The fewest digits that git gives an abbreviated id. */
export const SHORTEST_ID = 7;

const REVERTED_IDS = /\bThis\s+reverts\s+(?:commits?\s+)?((?:[0-9a-f]{7,64}\b(?:,?\s+(?:and\s+)?)?)+)/gi;
const MAINLINE = /\breversing\s+changes\s+made\s+to\s+([0-9a-f]{7,64})\b/;
/**
 * GitHub writes `Reverts owner/name#7` in a pull request's description. GitLab writes the other form in the commit.
 */
const REVERTED_REQUEST = /^Reverts (?:[\w.-]+\/[\w.-]+)?(#\d+)\b|\bThis reverts merge request (!\d+)\b/gm;
/** Since version 2.43, git writes `Reapply` for the revert of a revert. */
const QUOTING_SUBJECT = /^(Revert|Reapply) "(.+)"$/;
/** GitHub adds the pull request's number, as in ` (#7)`, to the subject each time that it squashes. */
const SQUASH_NUMBERS = /(?: \(#\d+\))+$/;

/** A line that quotes another message says nothing about this commit. */
const QUOTED_LINE = /^[ \t]*>.*/gm;

/** A squash lists the messages of its branch, each after a star. */
const SQUASHED_MESSAGE = /^\* (?=(?:Revert|Reapply) ")/m;

const getSubject = (message: string): string => getFirstLine(message).trim();

/** Returns the text that a revert's subject quotes. */
function getQuotedTitle(message: string): string | undefined {
  const [, verb, quoted] = QUOTING_SUBJECT.exec(getSubject(message).replace(SQUASH_NUMBERS, '')) ?? [];
  return verb === 'Reapply' ? `Revert "${quoted}"` : quoted?.trim();
}

/** Leaves out of a squash's message each revert that its own branch took back, which therefore changed nothing. */
function dropCancelledReverts(message: string): string {
  const [start, ...squashed] = message.split(SQUASHED_MESSAGE);
  const takenBack = new Set<string | undefined>();
  const kept = squashed.reverse().filter((part) => {
    if (takenBack.delete(getSubject(part))) return false;
    takenBack.add(getQuotedTitle(part));
    return true;
  });
  return [start, ...kept.reverse()].join('');
}

/** A quick test that rules out nearly all messages. It starts from the V, because searching for a rare letter is fastest. */
const mayRevert = (message: string): boolean =>
  ((message.includes('vert') || message.includes('VERT')) && /revert/i.test(message)) ||
  message.trimStart().startsWith('Reapply');

/** Returns false if the message is no revert's, and the functions here need only its first line. */
export const isBodyAboutReverts = (message: string): boolean =>
  mayRevert(message) || message.startsWith('Merge pull request #') || message.includes('See merge request ');

/** Returns undefined if the message is not that of a revert. */
export function readRevertMessage(commit: Commit): RevertMessage | undefined {
  if (commit.isPlain || !mayRevert(commit.message)) return undefined;
  const message = dropCancelledReverts(commit.message.replace(QUOTED_LINE, ''));
  const ids = [...message.matchAll(REVERTED_IDS)].flatMap(
    ([, list = '']) => list.toLowerCase().match(/[0-9a-f]{7,}/g) ?? [],
  );
  const requests = [...message.matchAll(REVERTED_REQUEST)].flatMap(([, pull, merge]) => pull ?? merge ?? []);
  const title = getQuotedTitle(message);
  if (ids.length + requests.length === 0 && title === undefined) return undefined;
  return { ids, mainline: MAINLINE.exec(message)?.[1], requests, title };
}

/** Lists the titles under which a later revert may quote this commit. */
export function listTitles(commit: Commit): string[] {
  const subject = getSubject(commit.message);
  if (!subject.includes('#')) return [subject];
  // GitHub's merge commit has the pull request's title below its subject, and its Revert button quotes only that.
  const pullTitle = /^Merge pull request #\d+ from .*\n\s*\n(.+)/.exec(commit.message)?.[1]?.trim();
  return [subject, subject.replace(/ \(#\d+\)$/, ''), ...(pullTitle ? [pullTitle] : [])];
}

/** Returns the pull request (`#7`) or merge request (`!7`) that a commit landed, if its message names one. */
export function getLandedRequest(commit: Commit): string | undefined {
  const [, merged, squashed] =
    /^Merge pull request (#\d+)|\((#\d+)\)$/.exec(getSubject(commit.message)) ?? [];
  return /^See merge request \S*(!\d+)$/m.exec(commit.message)?.[1] ?? merged ?? squashed;
}
