/**
 * Reduces a definition to what can affect its behaviour. Two versions that differ only in comments, layout, quotes, type
 * hints, modifiers, the names of locals, log lines or unused variables come out the same, so such an edit excuses nothing.
 */
import { oncePerObject } from '../../../base/memoize.js';
import type { Definition } from './definitions.js';
import { listStatements, type Statement } from './statements.js';
import { isSign, listNames, type Token } from './tokens.js';

// These patterns match the text of `toShape`, in which `log.info("a")` reads `log . info ( " )`.
const DOES_NOTHING = /^((r )?"|pass|\. \. \.|void \w+|_ = \w+|assert True|true|nil|None|\d+)( ;)?$/;
const OUTPUT =
  /^(\w+ \. )?((console|_?log|logger|logging|slog|fmt|out) \. (debug|trace|info|log|print\w*) \(|(print|puts|e?println !) )/i;
const DEAD_BRANCH = /^if (\( )?(false|False|0) [):{]/;
const ASSIGNMENT = /^(?:(?:const|let|var|val|final|mut|int|auto|String) )*([\w$]+) (?:: [^=]*)?=(?! [=>])/;
/** These say who may use or change something, or speak to the compiler. */
const MODIFIER =
  /(?<=^| )(?:const|let|var|val|mut|readonly|final|sealed|static|public|private|protected|internal|export|pub(?: \( \w+ \))?|override|virtual|inline|constexpr|noexcept|this \.|# \[ (?:derive|inline|must_use|allow)\b[^\]]*\]|@ (?:Override|Deprecated|SuppressWarnings \([^)]*\))) /g;
const TYPE_HINT =
  /(?::|- >) (?:int|float|str|bool|bytes|list|dict|None|number|string|boolean|void|any|unknown)(?: \[[^\]]*\])?(?= [,)={:])/g;

function listIdleStatements(statement: Statement, names: readonly string[]): Statement[] {
  const uses = new Map<string, number>();
  for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
  return listStatements(statement).filter((inner) => {
    const text = inner.getShape(60);
    // A line that follows an open bracket or a comma is an argument or an item, and no statement.
    const isItem = isSign(inner.parent?.head.at(-1), '([,=') || isSign(inner.head.at(-1), ',');
    if (isItem) return false;
    // The last string of a Ruby method or a Rust function is its value.
    const isValue = inner !== statement && inner === inner.parent?.children.at(-1) && !/^pass|;$/.test(text);
    const isUnused = inner !== statement && uses.get(ASSIGNMENT.exec(text)?.[1] ?? '') === 1;
    const isDeclared =
      /^(const|let|var|val|final|int|auto|String) /.test(text) || isSign(statement.head.at(-1), ':');
    return (
      (DOES_NOTHING.test(text) && !isValue) ||
      OUTPUT.test(text) ||
      DEAD_BRANCH.test(text) ||
      (isUnused && isDeclared)
    );
  });
}

/** Lists the tokens of a definition, without the statements that do nothing. */
export const listLiveTokens = oncePerObject(({ statement, getTokens }: Definition): readonly Token[] => {
  const tokens = getTokens();
  if (!statement) return tokens;
  const idle = listIdleStatements(statement, listNames(tokens));
  return idle.length === 0 ? tokens : statement.getTokensWithout(idle);
});

/** Lists the tokens of the statements that print or log. They matter only to a test that looks at the output. */
export function listOutputTokens({ statement }: Definition): Token[] {
  const statements = statement ? listStatements(statement) : [];
  return statements.filter((inner) => OUTPUT.test(inner.getShape(8))).flatMap((inner) => inner.getTokens());
}

/** Lists the parameters and the variables of a definition. */
export function listLocals({ statement, name }: Definition): Set<string> {
  if (!statement) return new Set();
  const signature = /\((.*)\)/.exec(statement.getShape(200))?.[1]?.replace(MODIFIER, '') ?? '';
  const isFunction = statement.children.length > 0 || /= >/.test(statement.getShape());
  const parameters = isFunction
    ? signature.split(',').map((part) => /^ (?:[A-Z]\S* |int |double )?([\w$]+)/.exec(part)?.[1])
    : [];
  const variables = listStatements(statement).map((inner) => {
    const text = inner.getShape(60);
    return isSign(inner.head.at(-1), ',')
      ? undefined
      : (ASSIGNMENT.exec(text) ?? /^for (?:\( \w+ )?(\w+) (?:in|of) /.exec(text))?.[1];
  });
  return new Set([...parameters, ...variables].flatMap((local) => (local && local !== name ? local : [])));
}

/**
 * Returns a text that is the same for two definitions that do the same, whatever they are called. `renames` gives
 * the new name of each other definition that was renamed.
 */
export function describeBehaviour(definition: Definition, renames?: ReadonlyMap<string, string>): string {
  const [locals, labels] = [listLocals(definition), new Map<string, string>([[definition.name, '$']])];
  const tokens = listLiveTokens(definition);
  const texts = tokens.map(({ kind, text }, index) => {
    if (kind === 'string') return JSON.stringify(text.replace(/\\(["'])/g, '$1')).replaceAll(' ', '\\s');
    if (kind === 'number') return String(Number(text.replaceAll('_', '')) || text);
    if (kind !== 'name') return text;
    if (isSign(tokens[index - 1], '.')) return renames?.get(text) ?? text;
    if (locals.has(text) && !labels.has(text)) labels.set(text, `$${labels.size}`);
    return labels.get(text) ?? renames?.get(text) ?? text;
  });
  return texts
    .join(' ')
    .replace(MODIFIER, '')
    .replace(TYPE_HINT, '')
    .replace(/ ;|, (?=[)\]}])/g, '')
    .replace(/return \( ([^()]*) \)/g, 'return $1')
    .replace(/ +/g, ' ');
}
