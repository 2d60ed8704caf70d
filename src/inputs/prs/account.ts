import type { Account } from '../../model/pull-request.js';
import { isFields } from '../files/field-names.js';

/** One agent that GitHub's APIs name in two ways. */
const COPILOT: Account = { login: 'copilot-swe-agent[bot]', isBot: true };
const GITLAB_BOT = /^(?:project|group)_\d+_bot/;
/** An account object that was printed into a cell, as pandas does. */
const PRINTED_LOGIN = /^\{.*?["'](?:login|username)["']: ?["']([^"']*)["']/s;

/**
 * The account that a login names, however an export spells it: `app/x` and `x[bot]` are `x[bot]`, and a deleted
 * account is null. Letter case is kept, and forges ignore it, so compare a user's spelling in lower case.
 */
export function accountNamed(written: string, isBot = false): Account | null {
  const login = written.trim().replace(/^@/, '');
  const name = login.replace(/^app\/|\[bot\]$/gi, '');
  if (/^(?:ghost|null|None)?$/.test(name) || name.toLowerCase() === 'ghost') return null;
  if (/^copilot(?:-swe-agent)?$/i.test(name)) return COPILOT;
  if (GITLAB_BOT.test(login)) return { login, isBot: true };
  return isBot || name !== login ? { login: `${name}[bot]`, isBot: true } : { login, isBot: false };
}

/** Reads an account given as a login or as any forge's object. Rows that name one account share one object. */
export function accountReader(): (value: unknown) => Account | null {
  const [people, bots] = [new Map<string, Account | null>(), new Map<string, Account | null>()];
  const shared = (login: string, isBot: boolean): Account | null => {
    const known = isBot ? bots : people;
    let account = known.get(login);
    if (account === undefined) {
      const printed = PRINTED_LOGIN.exec(login)?.[1];
      account = accountNamed(printed ?? login, isBot || /["']type["']: ?["']Bot["']/.test(login));
      known.set(login, account);
    }
    return account;
  };
  return (value) => {
    if (typeof value === 'string' || typeof value === 'number') return shared(String(value), false);
    if (!isFields(value)) return null;
    const login = value.login ?? value.username ?? value.name;
    const isBot = value.is_bot === true || value.bot === true || (value.__typename ?? value.type) === 'Bot';
    return typeof login === 'string' ? shared(login, isBot) : null;
  };
}
