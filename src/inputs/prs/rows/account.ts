/** Reads the accounts in an export, such as authors and reviewers. */
import { memoize } from '../../../base/memoize.js';
import { parseAccount } from '../../../model/prs/account.js';
import type { Account } from '../../../model/prs/pull-request.js';
import { isBlank, parseYesNo } from '../../files/cell-values.js';
import { isFields, type Fields } from '../../files/field-names.js';

/** Finds the login in an account object that was printed into a cell, as pandas does. */
const PRINTED_LOGIN = /^\{.*?["'](?:login|username)["']: ?["']([^"']*)["']/s;

/** Where the forges' account objects hold the login, best first. */
const LOGIN_KEYS = ['login', 'username', 'nickname', 'uniqueName', 'name', 'display_name', 'displayName'];

/** Bitbucket Server wraps the account in a participant. */
const unwrap = (value: Fields): Fields => (isFields(value.user) ? value.user : value);

/**
 * Whether the export says who this is. Null counts, as a deleted account. An object with no login in it does
 * not.
 */
export function isAccountField(value: unknown): boolean {
  if (!isFields(value)) return value !== undefined;
  const account = unwrap(value);
  return LOGIN_KEYS.some((key) => key in account) || Object.keys(account).length === 0;
}

/**
 * A flat table splits an account into a login and a type, such as `user_type`, or a flag, such as `author.is_bot`.
 * This joins them again if either marks a bot.
 */
export function markIfBot(account: unknown, type: unknown, isBotFlag: unknown): unknown {
  if ((type ?? isBotFlag) === undefined || typeof account !== 'string' || isBlank(account)) return account;
  const isBot = (typeof type === 'string' && /^\s*bot\s*$/i.test(type)) || parseYesNo(isBotFlag) === true;
  return isBot ? { login: account, is_bot: true } : account;
}

/** Reads an account that is given as a login or as any forge's object. */
export type ReadAccount = (value: unknown) => Account | null;

/** Accounts are cached, so that all the rows that name one account share one object. Each login is added to `logins`. */
export function createAccountReader(logins?: Set<string>): ReadAccount {
  function parseLogin(login: string, isBot: boolean): Account | null {
    const isPrintedBot = /["']type["']: ?["']Bot["']/.test(login);
    const account = parseAccount(PRINTED_LOGIN.exec(login)?.[1] ?? login, isBot || isPrintedBot);
    if (account) logins?.add(account.login);
    return account;
  }
  const readLogin = memoize((login: string) => parseLogin(login, false));
  const readBotLogin = memoize((login: string) => parseLogin(login, true));
  return (value) => {
    if (typeof value === 'string' || typeof value === 'number') return readLogin(String(value));
    if (!isFields(value)) return null;
    const account = unwrap(value);
    const login =
      account.login ?? LOGIN_KEYS.map((key) => account[key]).find((name) => typeof name === 'string');
    const isBot = value.is_bot === true || value.bot === true || (value.__typename ?? value.type) === 'Bot';
    return typeof login === 'string' ? (isBot ? readBotLogin : readLogin)(login) : null;
  };
}
