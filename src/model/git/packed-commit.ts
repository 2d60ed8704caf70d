/**
 * Keeps the commits of a long history in little memory. A parsed commit's texts are slices of the whole object, which
 * they keep alive, and it has its own copy of every name. A packed one shares its people and ids with other commits.
 */
import { copyText } from '../../base/copy-text.js';
import type { Instant } from '../../base/time.js';
import { getFirstLine, type Commit } from './commit.js';
import type { Person } from './mailmap.js';

/** Returns a commit that reads the same as `commit`. `id` and `parents` are equal to its own, but shared with others. */
export type PackCommit = (commit: Commit, id: string, parents: readonly string[]) => Commit;

/** Returns as much of a commit's message as is to be kept. Undefined says that the commit is plain: its first line will do. */
export type ShortenMessage = (message: string, author: Person, committer: Person) => string | undefined;

/** Dates are kept as whole seconds, because so small a number needs no object of its own. */
const toSeconds = (time: Instant | null): number | null => time && Math.trunc(time / 1000);
const toInstant = (seconds: number | null): Instant | null => seconds && seconds * 1000;

/** Most of its fields are getters, so a spread does not copy them. Use `withDates` for a changed copy. */
class PackedCommit implements Commit {
  declare readonly id: string;
  declare readonly index: number;
  declare readonly isPlain: boolean;
  /** A single parent is kept without a list around it. */
  declare private readonly parentIds: string | readonly string[];
  declare private readonly author: Person;
  declare private readonly committer: Person;
  declare private readonly authoredSeconds: number | null;
  declare private readonly committedSeconds: number | null;
  declare private readonly treeAndMessage: string;

  constructor(commit: Commit, { id, index, parents, author, committer, message }: PackedParts) {
    this.id = id;
    this.index = index;
    this.isPlain = message === undefined;
    this.parentIds = (parents.length === 1 && parents[0]) || parents;
    this.author = author;
    this.committer = committer;
    this.authoredSeconds = toSeconds(commit.authoredAt);
    this.committedSeconds = toSeconds(commit.committedAt);
    // Unlike `+`, joining makes a new string, which does not keep its parts alive.
    this.treeAndMessage = [commit.tree, message ?? getFirstLine(commit.message)].join('');
  }

  get parents(): readonly string[] {
    return typeof this.parentIds === 'string' ? [this.parentIds] : this.parentIds;
  }
  get tree(): string {
    return this.treeAndMessage.slice(0, this.id.length);
  }
  get message(): string {
    return this.treeAndMessage.slice(this.id.length);
  }
  get authorName(): string {
    return this.author.name;
  }
  get authorEmail(): string {
    return this.author.email;
  }
  get authoredAt(): Instant | null {
    return toInstant(this.authoredSeconds);
  }
  get committerName(): string {
    return this.committer.name;
  }
  get committerEmail(): string {
    return this.committer.email;
  }
  get committedAt(): Instant | null {
    return toInstant(this.committedSeconds);
  }
}

/** What a packed commit has in place of the parsed one's own fields. */
interface PackedParts {
  readonly id: string;
  readonly index: number;
  readonly parents: readonly string[];
  readonly author: Person;
  readonly committer: Person;
  readonly message: ReturnType<ShortenMessage>;
}

/**
 * Returns a function that gives one object for each pair of name and address. It first tries `likely`, the person of
 * the commit before, which saves hashing.
 */
function createPersonFinder(): (name: string, email: string, likely?: Person) => Person {
  const byEmail = new Map<string, Map<string, Person>>();
  return (name, email, likely) => {
    if (likely?.email === email && likely.name === name) return likely;
    const known = byEmail.get(email)?.get(name);
    if (known) return known;
    const person = { name: copyText(name), email: copyText(email) };
    byEmail.set(person.email, (byEmail.get(email) ?? new Map<string, Person>()).set(person.name, person));
    return person;
  };
}

/** By default it keeps each message whole. */
export function createCommitPacker(shortenMessage: ShortenMessage = (message) => message): PackCommit {
  const findPerson = createPersonFinder();
  let count = 0;
  let [author, committer]: (Person | undefined)[] = [];
  return (commit, id, parents) => {
    author = findPerson(commit.authorName, commit.authorEmail, author);
    committer = findPerson(commit.committerName, commit.committerEmail, committer);
    const message = shortenMessage(commit.message, author, committer);
    return new PackedCommit(commit, { id, index: count++, parents, author, committer, message });
  };
}

/** Returns a copy of a commit, packed or not, in which both dates are `time`. */
export function withDates(commit: Commit, time: Instant | null): Commit {
  const { id, tree, parents, authorName, authorEmail, committerName, committerEmail, message } = commit;
  const dates = { authoredAt: time, committedAt: time };
  return { id, tree, parents, authorName, authorEmail, committerName, committerEmail, message, ...dates };
}
