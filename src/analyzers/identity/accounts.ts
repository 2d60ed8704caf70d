/** What a login or an address says of who holds it. */
import type { Account } from '../../model/pull-request.js';
import type { IdentitySettings } from '../../options/identity.js';
import { loginKey, markIndex, type Mark, type MarkIndex } from './mark-index.js';

const DECLARED = ['bot', 'shared', 'human'] as const;

export type Declared = (typeof DECLARED)[number];

/** Without `[bot]`, these apps' names could be a person's login. */
const ALSO_NAMES = new Set(['claude', 'cursor']);

/** `x` for `x[bot]`: gh drops the suffix from reviewers. */
export function bareLogin(login: string): string {
  const lower = login.toLowerCase();
  return lower.endsWith('[bot]') ? lower.slice(0, -'[bot]'.length) : lower;
}

/** The first class under which the config lists any of these spellings of one account. */
export function declarations(
  settings: IdentitySettings,
): (...spellings: (string | undefined)[]) => Declared | undefined {
  const key = (spelling: string): string => bareLogin(loginKey(spelling));
  const lists = DECLARED.map((name) => ({ name, keys: new Set(settings[`${name}_accounts`]?.map(key)) }));
  return (...spellings) =>
    lists.find(({ keys }) => keys.size > 0 && spellings.some((s) => s && keys.has(key(s))))?.name;
}

/** The mark of a pull request's author. Some exports spell an app without its suffix. */
export function authorMark({ login }: Account, index: MarkIndex): Mark | undefined {
  const name = login.toLowerCase();
  return index.get(`login:${name}`) ?? (ALSO_NAMES.has(name) ? undefined : index.get(`login:${name}[bot]`));
}

export type ReviewerKind = 'person' | 'ai' | 'bot';

/** Tells reviewers apart. `person` means only that nothing shows the account to be a machine's. */
export function reviewerKinds(settings: IdentitySettings): (reviewer: Account) => ReviewerKind {
  const [index, declared] = [markIndex(settings), declarations(settings)];
  const kindOf = ({ login, isBot }: Account): ReviewerKind => {
    const said = declared(login);
    const asApp = said === 'human' && !isBot ? undefined : index.get(`login:${bareLogin(login)}[bot]`);
    const mark = index.get(`login:${login.toLowerCase()}`) ?? asApp;
    if (mark) return mark.kind === 'bot' ? 'bot' : 'ai';
    return isBot || said === 'bot' ? 'bot' : 'person';
  };
  const known = new WeakMap<Account, ReviewerKind>();
  return (reviewer) => {
    const kind = known.get(reviewer) ?? kindOf(reviewer);
    known.set(reviewer, kind);
    return kind;
  };
}
