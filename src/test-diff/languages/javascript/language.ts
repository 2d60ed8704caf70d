/** Finds the tests, hooks, skips and `each` tables of JavaScript and TypeScript runners, such as Jest and Mocha. */
import {
  getTitle,
  makeFocus,
  makeSkip,
  makeTable,
  type Declaration,
  type DeclarationContext,
  type Language,
  type Marker,
} from '../../outline/language.js';
import { evaluateCondition } from '../../syntax/constants.js';
import * as make from '../../syntax/make.js';
import {
  findByKey,
  getArguments,
  getDottedName,
  getLastName,
  getPart,
  NOTHING,
  splitChain,
  type ChainLink,
  type Node,
} from '../../syntax/node.js';
import { wordMap, wordSet } from '../../syntax/word-lists.js';
import { readAssertions } from './assertions.js';
import { lowering } from './lowering.js';

const ROLES = wordMap<Declaration['role']>({
  'describe suite context fdescribe xdescribe xcontext fcontext': 'suite',
  'it test specify fit xit xtest xspecify': 'test',
  'before after beforeEach afterEach beforeAll afterAll setup teardown suiteSetup': 'hook',
});
/** The words that may follow `it.` or `describe.`: those that always skip, and all the others. */
const SKIP_MODIFIERS = wordSet('skip todo fixme ignore fails failing fail');
const OTHER_MODIFIERS = wordSet(
  'only skipIf runIf if todoIf each for concurrent sequential serial parallel shuffle extend',
);

const MAX_ALIAS_DEPTH = 3;

/**
 * Splits a call into links, and replaces an alias of the runner's function by what it stands for.
 * Aliases come from `const slow = test.skip`, `import { it as check }` and `(isCi ? it.skip : it)(...)`.
 */
function resolveChain(node: Node, context: DeclarationContext, depth = 0): ChainLink[] {
  const links = splitChain(node);
  const [root, ...rest] = links;
  const callsTernary = node.kind === 'call' && getPart(node, 0).kind === 'if';
  const alias = callsTernary
    ? getPart(node, 0)
    : root && depth < MAX_ALIAS_DEPTH && context.lookUp(root.name);
  if (!root || !alias) return links;
  const choices = (alias.kind === 'if' ? alias.parts.slice(1) : [alias]).filter(
    ({ kind }) => kind !== 'function',
  );
  const chosen = choices.find((choice) => SKIP_MODIFIERS.has(getLastName(choice))) ?? choices[0];
  const target = chosen ? resolveChain(chosen, context, depth + 1) : [];
  if (!ROLES.has(target[0]?.name ?? '')) return links;
  // A skip in one arm of a ternary depends on its condition.
  const resolved = target.map((link) =>
    alias.kind === 'if' && SKIP_MODIFIERS.has(link.name)
      ? { name: 'skipIf', args: [getPart(alias, 0)] }
      : link,
  );
  return [...resolved, { name: '', args: root.args }, ...rest];
}

/** Reads a table that is written as a tagged template: a line of headings, and then a line of values for each row. */
function readTemplateRows(template: Node): Node {
  const headings = getPart(template, 0).text.split('|');
  const values = template.parts.flatMap(({ parts }) => parts);
  const rows: Node[] = [];
  while (values.length >= headings.length) {
    const cells = values.splice(0, headings.length);
    const pairs = headings.map((heading, index) =>
      make.pair(make.text(heading.trim()), cells[index] ?? NOTHING),
    );
    rows.push(make.map(pairs, cells.map(({ source }) => source).join(' | ')));
  }
  return make.list(rows);
}

/** Reads the markers in a chain, as in `it.only`, and in an object of options, as in `{ skip: true }`. */
function readMarkers(links: readonly ChainLink[], options: readonly Node[]): Marker[] {
  const source = links.flatMap(({ name }) => name || []).join('.');
  const fromLinks = links.flatMap(({ name, args: [condition = NOTHING] = [] }): Marker[] => {
    if (name === 'only' || /^f(it|describe|context)$/.test(name)) return [makeFocus(source)];
    if (SKIP_MODIFIERS.has(name) || /^x(it|test|describe|context|specify)$/.test(name))
      return [makeSkip(source)];
    const withCondition = `${source}(${condition.source})`;
    if (name === 'skipIf' || name === 'todoIf') return [makeSkip(withCondition, condition)];
    return name === 'runIf' || name === 'if' ? [makeSkip(withCondition, make.not(condition))] : [];
  });
  const fromOptions = options.flatMap((option): Marker[] => {
    const [name, value] = [getPart(option, 0).text, getPart(option, 1)];
    if (evaluateCondition(value) === false) return [];
    if (name === 'only') return [makeFocus(option.source)];
    return SKIP_MODIFIERS.has(name) ? [makeSkip(option.source, value)] : [];
  });
  return [...fromLinks, ...fromOptions];
}

function readDeclaration(node: Node, context: DeclarationContext): Declaration | undefined {
  if (node.kind !== 'call') return undefined;
  const chain = resolveChain(node, context);
  const [root, second] = [chain[0]?.name ?? '', chain[1]?.name ?? ''];
  const isSubtest =
    context.parent?.role === 'test' && /^(t|ctx|context)$/.test(root) && /^(test|step)$/.test(second);
  // The first link of `Deno.test` or `test.describe` is only a namespace.
  const hasNamespace = /^(Deno|QUnit|t|tap|vitest|Bun)$/.test(root) || (root === 'test' && ROLES.has(second));
  const links = isSubtest || hasNamespace ? chain.slice(1) : chain;
  const role = isSubtest ? 'test' : ROLES.get(links[0]?.name ?? '');
  const isModifier = ({ name }: ChainLink): boolean =>
    !name || SKIP_MODIFIERS.has(name) || OTHER_MODIFIERS.has(name);
  if (!role || !links.slice(1).every(isModifier)) return undefined;
  // `it.each(rows)` declares nothing until its result is called.
  if (/^(each|for|skipIf|runIf|if|extend)$/.test(links.at(-1)?.name ?? '')) return undefined;

  const args = getArguments(node);
  const options = args.filter(({ kind }) => kind === 'map').flatMap(({ parts }) => parts);
  const callback = args.findLast(({ kind }) => kind === 'function') ?? findByKey(options, 'fn');
  if (role === 'hook') return callback && { role, title: links[0]?.name ?? '', body: callback };
  const label = args[0]?.kind === 'map' ? findByKey(options, 'name') : args[0];
  // Playwright's `test.skip(condition, reason)` and `test.skip(() => condition)` are statements, not tests.
  const isStatement = !callback || (label === callback && links.length > 1 && role === 'test');
  if (!label || (label.kind !== 'text' && label.text !== 'template' && isStatement)) return undefined;

  const title =
    label.kind === 'function' ? (/function\s+(\w+)/.exec(label.source)?.[1] ?? '') : getTitle(label);
  const body = callback ?? args.slice(1).find(({ kind }) => kind !== 'map' && kind !== 'number') ?? NOTHING;
  const markers = readMarkers(links, options);
  // A test without a body is pending.
  if (body.kind === 'nothing' && markers.length === 0) markers.push(makeSkip(node.source));
  const tables = links
    .filter(({ name }) => name === 'each' || name === 'for')
    .map(({ args: [rows = NOTHING] = [] }) =>
      makeTable(body, rows.text === 'template' ? readTemplateRows(rows) : rows),
    );
  return { role, title, body, markers, tables };
}

const SKIP_CALL =
  /^(((t|ctx|context|test|testInfo)\.)?skip|(t|test|testInfo)\.(todo|fixme)|test\.fail|pending)$/;

function readSkipCondition(node: Node): Node | undefined {
  if (node.kind !== 'call' || !SKIP_CALL.test(getDottedName(node))) return undefined;
  // `test.skip('title', () => ...)` declares a skipped test, and does not skip the running one.
  const [first = NOTHING, second] = getArguments(node);
  if (second?.kind === 'function') return undefined;
  const isReason = first.kind === 'text' || first.text === 'template';
  return isReason ? NOTHING : first;
}

/** Finds Playwright's `test.skip(condition)` at the top of a file or a suite. */
function readSuiteMarkers(body: Node): Marker[] {
  return body.parts.flatMap((statement) => {
    const name = getLastName(statement);
    const condition = (name === 'skip' || name === 'fixme') && readSkipCondition(statement);
    return condition && getPart(statement, 1).kind !== 'text' ? [makeSkip(statement.source, condition)] : [];
  });
}

/** Matches the parameters of a generic function that is a type argument, and the variance of a type's parameter. */
const NEWER_TYPE_SYNTAX =
  /<(?<=\w<<)[A-Z][^<>()\n]*>(?=\()|(?:in out|in|out) (?<=\b(?:type|interface|class) \w+<(?:[^<>\n]*, )?[inout ]+)(?=[A-Z])/g;

export const javascript: Language = {
  extensions: /\.[cm]?[jt]sx?$/,
  testFiles: /[._-](tests?|spec|cy|e2e|test-d|tst)\.\w+$|(^|\/)(__tests__\/|tests?\.\w+$|test[-_][^/]*$)/,
  supportFiles:
    /(^|\/)(setup[-.]?tests?|(jest|vitest|mocha|tests?)[-.]?setup|global[-.]?(setup|teardown))\.\w+$/i,
  subtestHint: /\b(t|ctx|context)\.(test|step)\(/,
  // A `.js` file may have type annotations, so the `tsx` grammar is tried second.
  listGrammars: (path) =>
    /\.[cm]?ts$/.test(path) ? ['typescript'] : path.endsWith('.tsx') ? ['tsx'] : ['javascript', 'tsx'],
  // The grammar rejects `export type *`, `vi.importActual<typeof import('./a')>()`, `fn<<T>(a: T) => T>()` and `<in T>`.
  patchSource: (text) =>
    text
      .replaceAll('export type *', 'export      *')
      .replace(NEWER_TYPE_SYNTAX, (syntax) => ' '.repeat(syntax.length))
      .replace(/import\((?<=<\s*(?:typeof )?import\()(['"])[^'"\n]*\1\)/g, (type) => '_'.repeat(type.length)),
  lowering,
  readDeclaration,
  readSuiteMarkers,
  readAssertions,
  readSkipCondition,
  isFailCall: (node) =>
    node.kind === 'call' &&
    /^((assert|t\.assert|expect|t|done)\.)?(fail|unreachable)$/.test(getDottedName(node)),
  // Every `catch` catches everything.
  assertionErrorTypes: /^/,
};
